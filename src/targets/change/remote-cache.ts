import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { withoutCredentials } from '../../catalog/git-remotes.js'
import { askGit, git, GitError } from './git.js'
import { SharedTask } from './shared-task.js'
import { asSource } from './sign-in.js'

const REMOTE_HEAD = 'refs/remote/HEAD'
// HEAD is a pattern here because a pattern may match nothing, as it does where the default branch has no commit.
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', `+HEAD*:${REMOTE_HEAD}*`]
// Left to find its repository, git may refuse a bare one, or take one around the data folder for a damaged copy.
const HERE = '--git-dir=.'
const FETCH = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--update-shallow']
const LOCKED = /cannot lock ref|Unable to create '.*\.lock'/
const STALE_LOCK_AGE = 60_000
const FETCH_TRIES = 5

const pathspecOf = (glob: string) => (glob.startsWith('!') ? `:(glob,exclude)${glob.slice(1)}` : `:(glob)${glob}`)

/** A power cut can leave a lock behind, which would fail every later fetch. */
async function removeStaleLock(complaint: string): Promise<void> {
  const lock = /Unable to create '(.*\.lock)'/.exec(complaint)?.[1]
  const found = lock && (await stat(lock).catch(() => null))
  if (found && Date.now() - found.mtimeMs > STALE_LOCK_AGE) await rm(lock, { force: true })
}

/** A bare copy of one remote's branches and tags. Its URL is never written to the disk. */
export class RemoteCache {
  private readonly folder: string
  private readonly fetches = new SharedTask((signal) => this.fetchNow(signal))

  constructor(
    cachesFolder: string,
    private readonly url: string,
  ) {
    const name = createHash('sha256').update(withoutCredentials(url)).digest('hex').slice(0, 32)
    this.folder = join(cachesFolder, `${name}.git`)
  }

  fetch(signal: AbortSignal): Promise<void> {
    return this.fetches.join(signal)
  }

  /** The commit that the revision names in this copy, if any. */
  async resolve(revision: string, signal: AbortSignal): Promise<string | null> {
    if (!existsSync(this.folder)) return null
    const name = revision.replace(/^(HEAD|@)(?=$|[~^])/, REMOTE_HEAD)
    const args = [HERE, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]
    const sha = await askGit(args, { cwd: this.folder, signal })
    return sha !== null && /^[\da-f]{40,64}$/.test(sha) ? sha : null
  }

  /** A history that no longer holds `last` was rewritten, and counts as new. */
  async hasNews(last: string, sha: string, globs: string[], signal: AbortSignal): Promise<boolean> {
    if (last === sha) return false
    const options = { cwd: this.folder, signal }
    const holdsLast = () => askGit([HERE, 'merge-base', '--is-ancestor', last, sha], options)
    if (globs.length === 0 || (await holdsLast()) === null) return true
    const finds = async (...args: string[]) =>
      (await git([HERE, ...args, '--', ...globs.map(pathspecOf)], options)) !== ''
    // rev-list passes over a merge that equals one of its parents, though it may drop what `last` had changed.
    return (await finds('rev-list', '-1', `${last}..${sha}`)) || finds('diff-tree', '-r', last, sha)
  }

  async checkOut(sha: string, folder: string, signal: AbortSignal): Promise<void> {
    const options = { cwd: folder, signal }
    await git(['clone', '--quiet', '--shared', '--no-checkout', '--origin=origin', '--', this.folder, '.'], options)
    // A clone does not share a shallow copy's objects, and so has only what the branches and tags reach.
    if (existsSync(join(this.folder, 'shallow'))) await git([...FETCH, 'origin', sha], options)
    // Or a push from the checkout would go into the cache.
    await git(['config', '--', 'remote.origin.url', withoutCredentials(this.url)], options)
    await git(['checkout', '--quiet', '--detach', sha], options)
  }

  /** Made elsewhere and then renamed, so that it is either whole or absent. An empty remote gets none. */
  private async create(signal: AbortSignal): Promise<void> {
    await mkdir(dirname(this.folder), { recursive: true, mode: 0o700 })
    const draft = await mkdtemp(`${this.folder}-`)
    try {
      const options = { cwd: draft, signal }
      // A copy must use its remote's hash function, which the length of any commit's name tells.
      const refs = await git([HERE, 'ls-remote', 'source'], { ...options, ...asSource(this.url) })
      if (refs === '') return
      const format = refs.indexOf('\t') === 64 ? 'sha256' : 'sha1'
      await git(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`], options)
      await rename(draft, this.folder)
    } catch (error) {
      if (!existsSync(this.folder)) throw error
    } finally {
      await rm(draft, { recursive: true, force: true })
    }
  }

  private async fetchNow(signal: AbortSignal): Promise<void> {
    if (!existsSync(this.folder)) await this.create(signal)
    if (!existsSync(this.folder)) return
    const args = [HERE, '-c', 'gc.autoDetach=false', ...FETCH, '--prune', 'source', ...REFSPECS]
    for (let tries = 1; ; tries++) {
      try {
        return void (await git(args, { cwd: this.folder, signal, ...asSource(this.url) }))
      } catch (error) {
        // Servers on PostgreSQL may share a data folder, and so fetch into one cache at the same moment.
        if (tries === FETCH_TRIES || !(error instanceof GitError && LOCKED.test(error.message))) throw error
        await removeStaleLock(error.message)
        await setTimeout(100 * tries, null, { signal })
      }
    }
  }
}
