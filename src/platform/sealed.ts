import * as v8 from 'node:v8'
import { crc32 } from 'node:zlib'

/** V8's serialisation with a checksum after it, as damage inside a list of numbers would be read without complaint. */
export function serialize(value: unknown): Buffer {
  const bytes = v8.serialize(value)
  const sum = Buffer.alloc(4)
  sum.writeUInt32LE(crc32(bytes))
  return Buffer.concat([bytes, sum])
}

/** Throws where the bytes are damaged. */
export function deserialize(sealed: Uint8Array): ReturnType<typeof v8.deserialize> {
  const bytes = sealed.subarray(0, -4)
  if (Buffer.from(sealed.subarray(-4)).readUInt32LE() !== crc32(bytes)) throw new Error('The checksum is wrong.')
  return v8.deserialize(bytes)
}
