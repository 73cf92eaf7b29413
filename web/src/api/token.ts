const key = 'flowjig.token'

export const token = (): string | null => localStorage.getItem(key)

/** Moves the printed link's secret out of the address, where history and bookmarks would keep it. */
export function takeTokenFromLink(): boolean {
  const given = new URLSearchParams(location.hash.slice(1)).get('token')
  if (!given) return false
  localStorage.setItem(key, given)
  history.replaceState(null, '', location.pathname + location.search)
  return true
}

export function signIn(linkOrToken: string): void {
  localStorage.setItem(key, linkOrToken.trim().replace(/.*#token=/, ''))
}

export function signOut(): void {
  localStorage.removeItem(key)
  sessionStorage.clear()
  location.assign('/')
}
