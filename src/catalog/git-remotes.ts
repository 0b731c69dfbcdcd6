import { unescape } from 'node:querystring'
import type { ConfigCache } from '../db/config-cache.js'
import type { ProjectNode } from '../db/entities/config.js'
import { codesOf, projectPathOf } from '../model/node-path.js'
import { invalid, notFound } from '../model/refusal.js'
import { namesSecret } from '../model/secrets.js'
import { quoted, readList, readText } from '../model/text.js'
import { readCode } from './code.js'
import { SecretError, Secrets } from './secrets.js'

export type GitRemote = ProjectNode['gitRemotes'][number]

const HIDDEN = '***'
const SHORTEST_TOKEN = 16
const PROTOCOL = /^(https|ssh|file):\/\//
const SSH_SHORTHAND = /^\w[\w.-]*@\w[\w.-]*:[^\s-]/
/** Over https a lone user name is often a token; over ssh only a password is secret. */
const CREDENTIALS = /(?<=^https:\/\/|^ssh:\/\/[^/:@]*:)[^/]+(?=@)/

/** A secret alone, or after a name too short to be a token. */
const NAMED_CREDENTIALS = /^([\w.-]{1,15}:)?\{\{[^{}]*\}\}$/

/** The URL as it is read back. */
export const hideCredentials = (url: string) =>
  url.replace(CREDENTIALS, (credentials) =>
    NAMED_CREDENTIALS.test(credentials) && namesSecret(credentials) ? credentials : HIDDEN,
  )
export const withoutCredentials = (url: string) =>
  url.replace(CREDENTIALS, HIDDEN).replace(/:?\*\*\*@/, (at) => (at[0] === ':' ? '@' : ''))

/** A text from git, without this URL's credentials in any of the forms that git prints them. */
export function scrubbed(text: string, url: string): string {
  const parts = CREDENTIALS.exec(url)?.[0].split(':') ?? []
  // Beside a password, a short name such as "git" or "deploy" is no token, and is a word of the text itself.
  const [name = '', password] = parts
  const isWord = url.startsWith('https:') && password && name.length < SHORTEST_TOKEN
  const secrets = parts
    .slice(isWord ? 1 : 0)
    .flatMap((part) => [part, unescape(part)])
    .filter(Boolean)
  return secrets.reduce(
    (left, secret) => left.replaceAll(secret, HIDDEN),
    text.replace(/(?<=https:\/\/)[^\s/]+(?=@)/g, HIDDEN),
  )
}

function isRemoteUrl(url: string): boolean {
  const known = PROTOCOL.test(url)
    ? URL.canParse(url) && !new URL(url).hostname.startsWith('-')
    : SSH_SHORTHAND.test(url) || url.startsWith('/')
  return known && !/\p{Control}/u.test(url) && !/^https:.*[?#]/.test(url)
}

/** The URL to fetch from. A secret may have changed since it was saved. */
export function fillRemoteUrl({ name, url: saved }: GitRemote, secrets: Secrets): string {
  const url = secrets.fillUrl(saved)
  if (url === saved || isRemoteUrl(url)) return url
  throw new SecretError([], `With its secrets filled in, the remote ${quoted(name)} has no git URL. Correct them.`)
}

function readRemoteUrl(given: string, stored: string | undefined, field: string[]): string {
  const saved = readText(given, field)
    .trim()
    .replace(/^\w+:\/\//, (scheme) => scheme.toLowerCase())
  if (stored !== undefined && saved === hideCredentials(stored)) return stored
  const url = new Secrets(field).fillUrl(saved)
  if (url.startsWith('ssh:') && CREDENTIALS.test(url)) {
    throw invalid(field, "ssh signs in with a key of the server's user, and takes no password from a URL. Remove it.")
  }
  if (CREDENTIALS.exec(url)?.[0] === HIDDEN) {
    throw invalid(field, `${HIDDEN} keeps stored credentials only while the name and the URL stay. Give them again.`)
  }
  if (isRemoteUrl(url)) return saved
  // The text is not repeated, since it may hold a password.
  throw invalid(
    field,
    "A remote's URL is https://host/path, ssh://host/path, user@host:path, file:///path or an absolute path. Percent-encode any / ? or # in a password.",
  )
}

export function readGitRemotes(given: GitRemote[], stored: GitRemote[], field: string[]): GitRemote[] {
  const names = new Set<string>()
  return readList(given, field, (remote, at) => {
    const name = readCode(remote.name, [...at, 'name'])
    if (names.has(name)) throw invalid([...at, 'name'], `Two remotes are named ${quoted(name)}. Rename one.`)
    names.add(name)
    return { name, url: readRemoteUrl(remote.url, stored.find((each) => each.name === name)?.url, [...at, 'url']) }
  })
}

/** The remote of that name in the node's project. */
export function checkGitRemote(configCache: ConfigCache, nodePath: string, name: string, field: string[]): GitRemote {
  const project = projectPathOf(codesOf(nodePath).project)
  const remote = configCache.nodes.get(project)?.gitRemotes.find((each) => each.name === name)
  if (remote) return remote
  throw notFound(field, `git remote ${quoted(name)} in ${project}. An admin adds one with saveProjectNode`)
}
