import { resolve } from 'node:path'
import type { Logger } from 'pino'
import type { ChangeActionInput } from '../../catalog/config.js'
import { checkGitRemote, fillRemoteUrl, type GitRemote, scrubbed } from '../../catalog/git-remotes.js'
import { checkInput } from '../../catalog/input-schema.js'
import { Secrets } from '../../catalog/secrets.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Outcome } from '../../model/outcome.js'
import { quoted } from '../../model/text.js'
import { callOf } from '../action/call-of-attempt.js'
import { actionQueue } from '../action/queue.js'
import type { ActionRunner } from '../action/runner.js'
import type { Attempt } from '../contract.js'
import { CANCELLED, failure } from '../failure.js'
import { Checkouts } from './checkouts.js'
import { GitError } from './git.js'
import { RemoteCache } from './remote-cache.js'
import type { ChangeTarget } from './target.js'

/** Carries out changes: resolves the commit, decides whether it is new, and runs the action in a checkout of it. */
export class Changes {
  private readonly caches = new Map<string, RemoteCache>()
  private readonly checkouts: Checkouts

  constructor(
    private readonly configCache: ConfigCache,
    private readonly runner: ActionRunner,
    private readonly dataDir: string,
    log: Logger,
  ) {
    const onStuck = (err: unknown) => log.warn({ err }, 'A checkout could not be removed.')
    this.checkouts = new Checkouts(resolve(dataDir, 'checkouts'), onStuck)
  }

  async attempt(attempt: Attempt, target: ChangeTarget): Promise<Outcome> {
    const saved = checkGitRemote(this.configCache, attempt.run.nodePath, target.gitRemote, [])
    const secrets = new Secrets()
    const remote = { name: saved.name, url: fillRemoteUrl(saved, secrets) }
    try {
      return await this.carryOut(attempt, target, remote)
    } catch (error) {
      if (attempt.signal.aborted) return CANCELLED
      if ((error as NodeJS.ErrnoException).syscall === 'spawn git') {
        return failure('GIT_ERROR', 'git could not be started. Install it on the server.', true)
      }
      if (!(error instanceof GitError)) throw error
      const message = `git failed on the remote ${quoted(remote.name)}: ${secrets.mask(scrubbed(error.message, remote.url))}`
      return failure('GIT_ERROR', message, true)
    }
  }

  close(): Promise<void> {
    return this.checkouts.swept
  }

  private async carryOut(attempt: Attempt, target: ChangeTarget, remote: GitRemote): Promise<Outcome> {
    const { run, signal } = attempt
    const cache = this.cacheOf(remote.url)
    const pinned = run.commitSha
    let commitSha = pinned && (await cache.resolve(pinned, signal))
    if (!commitSha) {
      await cache.fetch(signal)
      commitSha = await cache.resolve(pinned ?? target.gitRev, signal)
    }
    if (!commitSha) {
      const message = `The remote ${quoted(remote.name)} has no branch, tag or commit ${quoted(pinned ?? target.gitRev)}. Push it, or correct \`gitRev\`.`
      return failure('UNKNOWN_REVISION', message, true)
    }

    const last = target.newCommitsOnly && !pinned ? await attempt.lastCommit() : null
    if (last && !(await cache.hasNews(last, commitSha, target.commitFilter ?? [], signal))) {
      const which = last === commitSha ? 'no new commit' : 'no new commit that `commitFilter` matches'
      return { kind: 'noNewCommits', message: `${quoted(target.gitRev)} has ${which} since ${last.slice(0, 12)}.` }
    }
    attempt.pinCommit(commitSha)

    const input: ChangeActionInput = {
      nodePath: run.nodePath,
      commitSha,
      overrides: target.overrides ?? null,
      metadata: attempt.definition.metadata ?? null,
    }
    const action = this.configCache.actions.get(target.action)
    if (action) checkInput(action, input, [])
    if (action?.kind === 'REMOTE') return { kind: 'handedOver', queue: actionQueue(target.action), input }
    return this.checkouts.lend(async (folder) => {
      await cache.checkOut(input.commitSha, folder, signal)
      return this.runner.run(target.action, callOf(attempt, input, folder))
    })
  }

  private cacheOf(url: string): RemoteCache {
    const cache = this.caches.get(url) ?? new RemoteCache(resolve(this.dataDir, 'git'), url)
    this.caches.set(url, cache)
    return cache
  }
}
