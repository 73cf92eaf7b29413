export const isValidName = (name: string): boolean => name.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)

/** A name that is safe as a folder and in a URI's path. Letters of any script stay. */
export const slug = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .slice(0, 64)
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .filter(Boolean)
    .join('-')
