import { unescape } from 'node:querystring'
import { withoutCredentials } from '../../catalog/git-remotes.js'
import type { GitOptions } from './git.js'

// Given a name alone, it asks the user's own helpers, and failing that takes the name for a token.
const HELPER = `!f() {
  test "$1" = get || return 0
  test -z "$PUNCTUAL_GIT_PASSWORD" && GIT_CONFIG_COUNT=0 git credential fill 2>/dev/null && return
  printf 'password=%s\\n' "$PUNCTUAL_GIT_PASSWORD"
}; f`

/**
 * Makes the URL git's remote `source`. Its credentials go apart from it, because git would pass the whole URL to its
 * https program as an argument, which every user of the machine can list. A password in an ssh URL, which
 * git would take for part of the user's name, is left out.
 */
export function asSource(url: string): Pick<GitOptions, 'settings' | 'variables'> {
  const bare = withoutCredentials(url)
  if (bare === url || !url.startsWith('https:')) return { settings: { 'remote.source.url': bare } }
  const { origin, username, password } = new URL(url)
  return {
    settings: {
      'remote.source.url': bare,
      // Sets the user's own helpers aside, which would store these credentials.
      'credential.helper': '',
      [`credential.${origin}.username`]: unescape(username),
      [`credential.${origin}.helper`]: HELPER,
    },
    variables: { PUNCTUAL_GIT_PASSWORD: unescape(password) },
  }
}
