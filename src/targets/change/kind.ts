import { checkAction } from '../../catalog/actions.js'
import { readCode } from '../../catalog/code.js'
import { checkGitRemote } from '../../catalog/git-remotes.js'
import { checkUnrenderedInput } from '../../catalog/input-schema.js'
import type { ChangeInput } from '../../model/inputs.js'
import { readDocument, withoutBlanks } from '../../model/json.js'
import { invalid } from '../../model/refusal.js'
import type { ChangeTarget } from '../../model/target.js'
import { checkTemplates, hasTemplate, render } from '../../model/template.js'
import { quoted, readList, readName } from '../../model/text.js'
import { ACTION_FIELD } from '../action/kind.js'
import { fieldsOf, type Kind } from '../kind.js'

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

  asInput: fieldsOf,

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

  route: (target) => ({ queue: `change:${target.action}`, profile: 'process' }),
  templated: (target) => target.overrides,
}
