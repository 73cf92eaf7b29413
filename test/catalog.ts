import { Services } from '../src/core/services.ts'
import { loadCatalog } from '../src/workflows/catalog/load.ts'

/** The real catalogue of the default release, from the download cache that all tests share. */
export const catalog = await loadCatalog(new Services({}).scope('default'))
