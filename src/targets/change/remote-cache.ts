import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { withoutCredentials } from '../../catalog/git-remotes.js'
import { askGit, git, GitError } from './git.js'
import { SharedTask } from './shared-task.js'

const REMOTE_HEAD = 'refs/remote/HEAD'
// HEAD is a pattern here because a pattern may match nothing, as it does where the default branch has no commit.
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', `+HEAD*:${REMOTE_HEAD}*`]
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
    const name = revision.replace(/^HEAD(?=$|[~^])/, REMOTE_HEAD)
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]
    const sha = await askGit(args, { cwd: this.folder, signal })
    return sha !== null && /^[\da-f]{40,64}$/.test(sha) ? sha : null
  }

  /** A history that no longer holds `last` was rewritten, and counts as new. */
  async hasNews(last: string, sha: string, globs: string[], signal: AbortSignal): Promise<boolean> {
    if (last === sha) return false
    const options = { cwd: this.folder, signal }
    if (globs.length === 0 || (await askGit(['merge-base', '--is-ancestor', last, sha], options)) === null) return true
    return (await git(['rev-list', '-1', `${last}..${sha}`, '--', ...globs.map(pathspecOf)], options)) !== ''
  }

  async checkOut(sha: string, folder: string, signal: AbortSignal): Promise<void> {
    const options = { cwd: folder, signal }
    await git(['clone', '--quiet', '--shared', '--no-checkout', '--origin=origin', '--', this.folder, '.'], options)
    // Or a push from the checkout would go into the cache.
    await git(['config', '--', 'remote.origin.url', withoutCredentials(this.url)], options)
    await git(['checkout', '--quiet', '--detach', sha], options)
  }

  /** Made elsewhere and then renamed, so that it is either whole or absent. */
  private async create(signal: AbortSignal): Promise<void> {
    await mkdir(dirname(this.folder), { recursive: true, mode: 0o700 })
    const draft = await mkdtemp(`${this.folder}-`)
    try {
      await git(['init', '--quiet', '--bare', '--template='], { cwd: draft, signal })
      await rename(draft, this.folder)
    } catch (error) {
      await rm(draft, { recursive: true, force: true })
      if (!existsSync(this.folder)) throw error
    }
  }

  private async fetchNow(signal: AbortSignal): Promise<void> {
    if (!existsSync(this.folder)) await this.create(signal)
    const args = ['fetch', '--quiet', '--prune', '--no-tags', '--no-write-fetch-head', 'source', ...REFSPECS]
    const settings = { 'remote.source.url': this.url, 'gc.autoDetach': 'false' }
    for (let tries = 1; ; tries++) {
      try {
        return void (await git(args, { cwd: this.folder, signal, settings }))
      } catch (error) {
        // Servers on PostgreSQL may share a data folder, and so fetch into one cache at the same moment.
        if (tries === FETCH_TRIES || !(error instanceof GitError && LOCKED.test(error.message))) throw error
        await removeStaleLock(error.message)
        await setTimeout(100 * tries, null, { signal })
      }
    }
  }
}
