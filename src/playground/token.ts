// The dashboard keeps its token under the same key, so one sign-in serves both.
const KEY = 'punctual.token'

export const saveToken = (token: string) => localStorage.setItem(KEY, token.trim())
export const forgetToken = () => localStorage.removeItem(KEY)

/** Takes a token out of a sign-in link, so that it stays out of the history and of copied addresses. */
export function readToken(): string | null {
  const linked = /^#token=(.+)$/.exec(location.hash)?.[1]
  if (linked) {
    // Unlike decodeURIComponent, this takes a stray % as it is.
    saveToken(new URLSearchParams(`token=${linked.replaceAll('+', '%2B')}`).get('token')!)
    history.replaceState(null, '', location.pathname + location.search)
  }
  return localStorage.getItem(KEY)
}

/** Keeps a page from going on with a token that was replaced or removed since it was loaded. */
export function reloadOnSignIn() {
  // A sign-in link that is opened in a tab that already shows the page changes only the hash.
  addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload())
  addEventListener('storage', ({ key }) => (key === KEY || key === null) && location.reload())
  // A page in the back/forward cache hears of no change.
  addEventListener('pageshow', ({ persisted }) => persisted && location.reload())
}
