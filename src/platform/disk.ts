import { FlowjigError, messageOf } from '../core/errors.ts'

const full = 'the disk is full. Free some space, and try again.'
const denied = 'permission is denied. Change its permissions, or use another place.'

const causes: Record<string, string> = {
  ENOSPC: full,
  EDQUOT: 'your disk quota is used up. Free some space, and try again.',
  EFBIG: 'it would be larger than the system allows a file to be.',
  EROFS: 'the disk is read-only. Use a place that can be written.',
  EACCES: denied,
  EPERM: denied,
  EBUSY: 'another program has it open. Close that, and try again.',
  ENOTDIR: 'a part of its path is a file, not a folder.',
  EEXIST: 'a part of its path is a file, not a folder.',
  // What Node reports for a folder that it could not make on a read-only disk.
  ENOENT: 'its folder is missing and cannot be made. Use a place that can be written.',
  EISDIR: 'it is a folder.',
  ELOOP: 'its symbolic links lead in a circle.',
}

/** The system's refusal in plain words and with the path, which its own message often lacks. */
export function diskError(path: string, action: 'read' | 'written', cause: unknown): FlowjigError {
  if (cause instanceof FlowjigError) return cause
  const reason = causes[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause)
  return new FlowjigError('unavailable', `${path} cannot be ${action}: ${reason}`, { cause })
}
