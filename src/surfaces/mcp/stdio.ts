import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { callerHere } from '../../app/app.ts'
import { GuardError } from '../../core/errors.ts'
import { type Payload, rpcCodes } from '../../core/host.ts'
import type { Runtime } from '../../core/runtime.ts'
import { isStateless, upstreamVariable } from '../../gateway/protocol.ts'
import { failure } from '../../gateway/rpc/peer.ts'
import { decode, encode, lineReader, type Message, maxMessageBytes, writeParts } from '../../gateway/rpc/wire.ts'
import { endsWithin } from '../../gateway/waits.ts'
import { type Offer, offeringOf } from './offering.ts'
import { Session } from './session.ts'
import type { serveStateless } from './stateless-stdio.ts'

/** Serves one host until it closes the pipe or ends the process. */
export async function serveOverStdio(runtime: Runtime, offer: Offer): Promise<void> {
  if (process.env[upstreamVariable]) throw new GuardError('Flowjig cannot be its own upstream. Remove this entry.')
  const offering = offeringOf(runtime, offer)
  const caller = { ...callerHere('agent', 'mcp'), session: randomUUID() }
  const send = (message: Message, resultDefaults?: Payload) =>
    writeParts(process.stdout, encode(message, resultDefaults))
  const session = new Session(offering, caller, send)
  // Only a host of the 2026 generation pays for loading the SDK.
  let stateless: Promise<ReturnType<typeof serveStateless>> | undefined

  let lastAnswer = Promise.resolve()

  const receive = (message: unknown) => {
    if (!isStateless(message)) lastAnswer = session.peer.receive(message) ?? lastAnswer
    if (!isStateless(message) && !(stateless && (message as Message)?.method === 'notifications/cancelled')) return
    stateless ??= import('./stateless-stdio.ts').then((loaded) => loaded.serveStateless(offering, caller, send))
    stateless.then((served) => served.receive(message as Message)).catch(console.error)
  }
  const onLine = (line: Buffer) => {
    try {
      const decoded = decode(line)
      if (Array.isArray(decoded)) decoded.forEach(receive)
      else receive(decoded)
    } catch {
      send(failure(null, rpcCodes.parse, 'This line is not JSON.'))
    }
  }
  const onTooLong = () => send(failure(null, rpcCodes.request, `A message may hold ${maxMessageBytes / 2 ** 20} MiB.`))

  process.stdin.on('data', lineReader(onLine, onTooLong))
  await Promise.race([once(process.stdin, 'end'), once(process, 'SIGTERM'), once(process, 'SIGINT')])
  process.stdin.destroy()
  // A script may pipe its requests in and close the pipe at once.
  await endsWithin(500, lastAnswer)
  session.close()
  await (await stateless)?.close()
}
