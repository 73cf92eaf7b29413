import { FlowjigError } from '../../core/errors.ts'

/** Loads a module that imports Temporal's packages, which a default install leaves out. */
export async function withTemporal<T>(load: () => Promise<T>): Promise<T> {
  try {
    return await load()
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException
    if (code !== 'ERR_MODULE_NOT_FOUND' || !message.includes('@temporalio/')) throw cause
    const packages = ['client', 'worker', 'workflow', 'activity'].map((name) => `@temporalio/${name}`).join(' ')
    const advice = `Install them beside Flowjig (with -g if it is global): npm install ${packages}`
    throw new FlowjigError('unavailable', `Runs on Temporal need its packages. ${advice}`, { cause })
  }
}
