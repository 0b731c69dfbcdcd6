// The dashboard keeps its token under the same key, so one sign-in serves both.
const KEY = 'punctual.token'

export const saveToken = (token: string) => localStorage.setItem(KEY, token.trim())
export const forgetToken = () => localStorage.removeItem(KEY)

/** Takes a token out of a sign-in link, so that it stays out of the history and of copied addresses. */
export function readToken(): string | null {
  const linked = /^#token=(.+)$/.exec(location.hash)?.[1]
  if (linked) {
    saveToken(decodeURIComponent(linked))
    history.replaceState(null, '', location.pathname + location.search)
  }
  return localStorage.getItem(KEY)
}

/** A sign-in link that is opened in a tab that already shows the page changes only the hash. */
export const reloadOnSignIn = () =>
  addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload())
