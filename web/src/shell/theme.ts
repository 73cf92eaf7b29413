const key = 'flowjig.theme'

const system = () => (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(key) ?? 'system'
}

/** A choice that agrees with the system's follows the system from then on. */
export function switchTheme(): void {
  const next = (localStorage.getItem(key) ?? system()) === 'dark' ? 'light' : 'dark'
  if (next === system()) localStorage.removeItem(key)
  else localStorage.setItem(key, next)
  applyTheme()
}
