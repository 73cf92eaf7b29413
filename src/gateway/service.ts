import { service } from '../core/services.ts'

export const upstreams = service(async (scope) => new (await import('./upstreams.ts')).Upstreams(scope))
