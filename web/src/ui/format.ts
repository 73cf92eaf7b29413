const numbers = new Intl.NumberFormat('en', { maximumFractionDigits: 1 })

export const number = (value: number): string => numbers.format(value)

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${number(amount)} ${amount === 1 ? noun : plural}`

export function duration(ms: number | undefined): string {
  if (ms === undefined) return '–'
  if (ms < 1000) return `${ms < 10 ? Number(ms.toPrecision(2)) : Math.round(ms)} ms`
  return ms < 120_000 ? `${number(ms / 1000)} s` : `${number(ms / 60_000)} min`
}

export function ago(date: Date): string {
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${minutes} min ago`
  return minutes < 1440
    ? `${Math.floor(minutes / 60)} h ago`
    : date.toLocaleDateString(undefined, { dateStyle: 'medium' })
}

/** A code such as `partial_failure`, in words. */
export const words = (code: string): string => code.replace(/[_-]/g, ' ').replace(/^./, (first) => first.toUpperCase())

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
