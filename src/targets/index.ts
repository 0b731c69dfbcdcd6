import { checkInput } from '../catalog/input-schema.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Workflow } from '../db/entities/config.js'
import type { TargetInput } from '../model/inputs.js'
import type { Json, JsonObject } from '../model/json.js'
import { invalid, placed, within } from '../model/refusal.js'
import type { Step, Target } from '../model/target.js'
import { stepsIn } from '../model/template.js'
import { actionCall } from './action/kind.js'
import { change } from './change/kind.js'
import type { Admitted, FiringContext, Route, Setting, TemplateRoots } from './contract.js'
import type { Kind } from './kind.js'
import { notify } from './notify/kind.js'
import { outbound } from './outbound/kind.js'
import { sleep } from './sleep/kind.js'
import { INPUT_FIELD } from './stored-input.js'
import { workflow } from './workflow/kind.js'

/** For each type of target, its member of `TargetInput` and its rules. */
const KINDS: Record<Target['type'], { member: keyof TargetInput; kind: Kind<unknown, Target> }> = {
  CHANGE: { member: 'change', kind: change },
  WORKFLOW: { member: 'workflow', kind: workflow },
  OUTBOUND: { member: 'outbound', kind: outbound },
  NOTIFY: { member: 'notify', kind: notify },
  ACTION_CALL: { member: 'actionCall', kind: actionCall },
  SLEEP: { member: 'sleep', kind: sleep },
}
const TYPES_AND_KINDS = Object.entries(KINDS)

/** The target as it will be stored. A refusal's field starts at the member, like ['outbound', 'url']. */
export function readTarget(
  input: TargetInput,
  stored: Target | undefined,
  setting: Setting,
  roots: TemplateRoots,
): Target {
  const given = TYPES_AND_KINDS.filter(([, { member }]) => input[member] != null)
  if (given.length !== 1) throw invalid([], `A target has exactly one kind, and this has ${given.length}. Give one.`)
  const [type, { member, kind }] = given[0]!
  return within([member], () => kind.read(input[member], stored?.type === type ? stored : undefined, setting, roots))
}

/** The input that would save the target as it is, with its header values hidden. */
export function targetAsInput(target: Target): JsonObject {
  const { member, kind } = KINDS[target.type]
  return { [member]: kind.asInput(target) }
}

/** Checks a target when it fires, and renders it. Throws a Refusal, or a TemplateError for a path that is not there. */
export function admitTarget(target: Target, firing: FiringContext): Admitted {
  const { member, kind } = KINDS[target.type]
  try {
    return kind.admit(target, firing)
  } catch (error) {
    throw placed([member], error)
  }
}

/** Never throws, also when the endpoint or the action has gone. */
export const routeOf = (target: Target, configCache: ConfigCache): Route =>
  KINDS[target.type].kind.route(target, configCache)

export const stepsReadBy = ({ target }: Step): string[] => stepsIn(KINDS[target.type].kind.templated(target))

export const checkWorkflowInput = (taker: Workflow, input: Json): void => checkInput(taker, input, INPUT_FIELD)
