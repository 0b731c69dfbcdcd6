import { checkAction } from '../../catalog/actions.js'
import { readCode } from '../../catalog/code.js'
import { checkGitRemote } from '../../catalog/git-remotes.js'
import { checkUnrenderedInput } from '../../catalog/input-schema.js'
import { readDocument, withoutBlanks } from '../../model/json.js'
import { invalid } from '../../model/refusal.js'
import { checkTemplates, hasTemplate, render } from '../../model/template.js'
import { quoted, readList, readName } from '../../model/text.js'
import { ACTION_FIELD } from '../action/kind.js'
import { actionPool } from '../action/queue.js'
import { failure } from '../failure.js'
import { fieldsOf, type Kind } from '../kind.js'
import { PROGRAM } from '../traits.js'
import { Changes } from './changes.js'
import { superseded } from './superseded.js'
import type { ChangeInput, ChangeTarget } from './target.js'

const QUEUE = 'change:'
/** Changes that run no command still run git, and most hold a checkout. */
const OTHER_CHANGES = { key: 'changes', size: 64 }

function readGlob(given: string, field: string[]): string {
  const glob = readName(given, field)
    .trim()
    .replace(/^(!?)(\.?\/)+/, '$1')
  if (/^!?$|(^!?|\/)\.\.(\/|$)/.test(glob)) {
    throw invalid(field, `${quoted(given)} is no path inside the repository. Write a glob from its root, like src/**.`)
  }
  return glob
}

export const change: Kind<ChangeInput, ChangeTarget> = {
  type: 'CHANGE',
  member: 'change',

  read(input, _stored, { configCache, principal, nodePath }, roots) {
    const action = checkAction(configCache, principal, input.action.trim(), ACTION_FIELD, 'saved')
    const gitRemote = readCode(input.gitRemote, ['gitRemote'])
    if (nodePath !== null) checkGitRemote(configCache, nodePath, gitRemote, ['gitRemote'])
    const commitFilter = readList(input.commitFilter ?? [], ['commitFilter'], readGlob)
    if (commitFilter.length > 0 && !input.newCommitsOnly) {
      throw invalid(['commitFilter'], 'It has no effect without `newCommitsOnly`. Set that to true, or leave this out.')
    }
    const overrides = readDocument(input.overrides, ['overrides'])
    checkTemplates(overrides, { ...roots, input: true }, ['overrides'])
    checkUnrenderedInput(action, { overrides }, ['overrides'], '/overrides')
    return withoutBlanks<ChangeTarget>({
      type: 'CHANGE',
      action: action.code,
      gitRemote,
      gitRev: readName(input.gitRev, ['gitRev']).trim(),
      newCommitsOnly: input.newCommitsOnly || null,
      commitFilter: commitFilter.length > 0 ? commitFilter : null,
      overrides,
    })
  },

  checkOnNode: (target, configCache, nodePath, field) => checkGitRemote(configCache, nodePath, target.gitRemote, field),
  asInput: fieldsOf,
  facets: ({ action, newCommitsOnly }) => ({ action, newCommitsOnly }),

  admit(stored, firing) {
    const { configCache, principal, nodePath } = firing
    const action = checkAction(configCache, principal, stored.action, ACTION_FIELD, 'fired')
    if (nodePath !== null) checkGitRemote(configCache, nodePath, stored.gitRemote, ['gitRemote'])
    const target = hasTemplate(stored.overrides)
      ? { ...stored, overrides: render(stored.overrides!, () => firing.scope(), ['overrides']) }
      : stored
    // The rest of the action's input is checked by the attempt, which knows the commit.
    checkUnrenderedInput(action, { overrides: target.overrides ?? null }, ['overrides'], '/overrides')
    return { target, input: firing.input ?? null }
  },

  queueOfAction: (code) => QUEUE + code,
  route: ({ action }) => ({ queue: QUEUE + action, traits: PROGRAM, action }),
  templated: (target) => target.overrides,
  // Another remote or revision starts `newCommitsOnly` afresh.
  commitSource: ({ gitRemote, gitRev }) => [gitRemote, gitRev],
  superseded,

  executor(parts) {
    const { config, configCache } = parts
    const changes = new Changes(configCache, parts.runner, parts.dataDir, parts.log)
    const canCall = (code: string) => config.actions.has(code) || configCache.actions.get(code)?.kind === 'REMOTE'
    return {
      serves: (queue) => queue.startsWith(QUEUE) && canCall(queue.slice(QUEUE.length)),
      poolOf: (queue) => actionPool(parts, queue.slice(QUEUE.length)) ?? OTHER_CHANGES,
      async attempt(attempt, target) {
        const { run } = attempt
        // A later run may have succeeded while this retry waited for its turn.
        const keepsCommit = run.lineage?.kept !== undefined && run.commitSha !== null
        const message = keepsCommit && (await superseded([run], { sql: parts.db, configCache })).get(run.id)
        return message ? failure('SUPERSEDED', message, false) : changes.attempt(attempt, target)
      },
      close: () => changes.close(),
    }
  },
}
