// What the engine and the services ask of a target, whatever its kind.
import { checkInput } from '../catalog/input-schema.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Workflow } from '../db/entities/config.js'
import type { Definition } from '../model/definition.js'
import type { TargetInput } from '../model/inputs.js'
import { isJsonObject, type Json, type JsonObject, readResult } from '../model/json.js'
import type { Outcome } from '../model/outcome.js'
import { invalid, placed, within } from '../model/refusal.js'
import type { Step, Target } from '../model/target.js'
import { stepsIn } from '../model/template.js'
import type { Admitted, Facets, FiringContext, Route, Setting, TemplateRoots } from './contract.js'
import type { Kind } from './kind.js'
import { KINDS } from './kinds.js'
import { INPUT_FIELD } from './stored-input.js'
import { IN_PROCESS } from './traits.js'

export { actionQueue } from './action/queue.js'
export { noticeTarget, subjectOfNotice } from './outbound/target.js'

const BY_TYPE = new Map(KINDS.map((kind) => [kind.type, kind]))
const WITHOUT_QUEUE: Route = { queue: null, traits: IN_PROCESS }

export function kindOf({ type }: Target): Kind {
  const kind = BY_TYPE.get(type)
  if (!kind) throw new Error(`This server knows no target of the type ${type}. Upgrade it.`)
  return kind
}

/** The target as it will be stored. A refusal's field starts at the member, like ['outbound', 'url']. */
export function readTarget(
  input: TargetInput,
  stored: Target | undefined,
  setting: Setting,
  roots: TemplateRoots,
): Target {
  const members = input as Record<string, unknown>
  const given = KINDS.filter(({ member }) => members[member] != null)
  if (given.length !== 1) throw invalid([], `A target has exactly one kind, and this has ${given.length}. Give one.`)
  const kind = given[0]!
  const before = stored?.type === kind.type ? stored : undefined
  return within([kind.member], () => kind.read(members[kind.member], before, setting, roots, kindOf))
}

/** The input that would save the target as it is, with its header values hidden. */
export function targetAsInput(target: Target): JsonObject {
  const kind = kindOf(target)
  return { [kind.member]: kind.asInput(target) }
}

/** Its part of `attributesJson`. */
export function targetAttributes(target: Target): JsonObject {
  const kind = kindOf(target)
  const fields = kind.attributes?.(target) ?? kind.asInput(target)
  return isJsonObject(fields) ? fields : { [kind.member]: fields }
}

export const redactedTarget = (target: Target): Target => kindOf(target).redacted?.(target) ?? target

export const facetsOfTarget = (target: Target): Facets => kindOf(target).facets?.(target) ?? {}

/** Checks a target when it fires, and renders it. Throws a Refusal, or a TemplateError for a path that is not there. */
export function admitTarget(target: Target, firing: FiringContext): Admitted {
  const kind = kindOf(target)
  try {
    return kind.admit?.(target, firing) ?? { target, input: firing.input ?? null }
  } catch (error) {
    throw placed([kind.member], error)
  }
}

/** Those in which a run may wait for somebody who offers the action. */
export const queuesOfAction = (code: string): string[] => KINDS.flatMap((kind) => kind.queueOfAction?.(code) ?? [])

export const leastDurationOf = (target: Target, configCache: ConfigCache): number =>
  kindOf(target).leastDuration?.(target, configCache, kindOf) ?? 0

export const isPriced = (configCache: ConfigCache, target: Target): boolean =>
  kindOf(target).isPriced?.(target, configCache) ?? false

export const countsForAgent = ({ agentId, target }: Pick<Definition, 'agentId' | 'target'>): boolean =>
  agentId !== undefined && !kindOf(target).sparesAgentQuotas

export const countsAsNotifying = ({ target }: Pick<Definition, 'target'>): boolean =>
  kindOf(target).usesNotifyQuota ?? false

/** The `activity_type` of the activities that count toward no agent's quotas. */
export const TYPES_SPARING_AGENTS = KINDS.filter((kind) => kind.sparesAgentQuotas).map(({ type }) => type)

export const routeOf = (target: Target, configCache: ConfigCache): Route =>
  kindOf(target).route?.(target, configCache) ?? WITHOUT_QUEUE

export const stepsReadBy = ({ target, condition }: Step): string[] => [
  ...stepsIn(kindOf(target).templated?.(target)),
  ...(condition?.reads ?? []),
]

export const yieldsInputs = (target: Target): boolean => kindOf(target).fanOut !== undefined

/** What a remote worker's output means. Throws a Refusal for one that cannot be kept. */
export function readWorkerOutput(target: Target, output: unknown): Outcome {
  const { fanOut } = kindOf(target)
  return fanOut
    ? { kind: 'children', inputs: fanOut.readInputs(output) }
    : { kind: 'succeeded', output: readResult(output, []) }
}

export const checkWorkflowInput = (taker: Workflow, input: Json): void => checkInput(taker, input, INPUT_FIELD)
