// From a caller's input to a checked definition. Create, update and apply all come through here.
import { isDeepStrictEqual } from 'node:util'
import { type Caller, principalOf } from '../../access/caller.js'
import type { Credentials } from '../../access/credentials.js'
import { checkNode, nodeAdmits } from '../../catalog/nodes.js'
import { readNames } from '../../catalog/saved-fields.js'
import type { ConfigCache } from '../../db/config-cache.js'
import {
  type Definition,
  type Identity,
  isTriggered,
  type NotifyRule,
  ownerOf,
  repeats,
  type Schedule,
  type When,
} from '../../model/definition.js'
import type { OverlapPolicy } from '../../model/enums.js'
import { readAtLeast, readExecution } from '../../model/execution.js'
import type { CreateActivityInput, DefinitionInput, NotifyRuleInput, TargetInput } from '../../model/inputs.js'
import { readDocument, withoutBlanks } from '../../model/json.js'
import { DEFAULT_NODE_PATH, readNodePath } from '../../model/node-path.js'
import { forbidden, invalid, notFound, Refusal, within } from '../../model/refusal.js'
import { quoted, readKey, readList, readName } from '../../model/text.js'
import { readTarget, targetAsInput } from '../../targets/index.js'
import { checkMessageEndpoint } from '../catalog/alert-to.js'
import { readId } from '../ids.js'
import { checkActivityAlertTo, checkSucceedWithin } from './read-alerting.js'
import { keep, readWhen } from './read-when.js'

export const DEFAULT_MISSED_AFTER = 60_000

/** No later occurrence makes up for an event or a one-off that is skipped. */
const defaultOverlapOf = (schedule: Schedule): OverlapPolicy =>
  isTriggered(schedule) || schedule.kind === 'ONCE' ? 'QUEUE' : 'SKIP'

export const choseOverlap = ({ overlapPolicy, overlapPolicyIsChosen, schedule }: Definition) =>
  overlapPolicyIsChosen ?? overlapPolicy !== defaultOverlapOf(schedule)

export interface DefinitionContext {
  configCache: ConfigCache
  /** With those that `loadNamed` loads. */
  credentials: Credentials
  caller: Caller
  now: number
}

export const nodePathOf = (input: CreateActivityInput) =>
  input.nodePath == null ? DEFAULT_NODE_PATH : readNodePath(input.nodePath, ['nodePath'])

export const setOf = ({ set }: Pick<CreateActivityInput, 'set'>) => (set == null ? undefined : readKey(set, ['set']))

export function readNewDefinition(reading: DefinitionContext, input: CreateActivityInput): Definition {
  const { configCache, caller } = reading
  const nodePath = checkNode(configCache, caller, nodePathOf(input), ['nodePath']).path
  const agentId = input.agentId == null ? caller.agentId : readId(input.agentId, ['agentId'])
  const agent = agentId === null ? null : reading.credentials.agent(agentId)
  if (agentId !== null && (agent?.username !== caller.username || agent.deleted))
    throw notFound(['agentId'], `agent ${agentId} of yours`)
  const identity = withoutBlanks<Identity>({
    nodePath,
    key: input.key == null ? null : readKey(input.key, ['key']),
    set: setOf(input),
    createdBy: caller.username,
    agentId,
    conversationId: caller.conversationId,
  })
  return readDefinition(reading, input, identity, undefined)
}

export const identityOf = ({ nodePath, key, set, createdBy, agentId, conversationId }: Definition) =>
  withoutBlanks<Identity>({ nodePath, key, set, createdBy, agentId, conversationId })

/** `base` is what absent fields keep: all of `stored` in an update, and only its identity in a replacement. */
export function readDefinition(
  reading: DefinitionContext,
  input: DefinitionInput,
  base: Identity & Partial<Definition>,
  stored: Definition | undefined,
): Definition {
  const { configCache, now } = reading
  const when = readWhen(input, base, stored, configCache, now)
  const named = (field: 'name' | 'runAs' | 'ownedBy') => {
    const text = keep(input[field], base[field])
    return text === undefined || (field === 'name' && text.trim() === '') ? undefined : readName(text, [field])
  }
  const overlap = readOverlap(input, stored && choseOverlap(stored) ? base.overlapPolicy : undefined, when.schedule)
  const alertTo = keep(input.alertTo, base.alertTo)
  const rest = withoutBlanks<Omit<Definition, keyof Identity | keyof When>>({
    name: named('name'),
    target: readActivityTarget(reading, input.target, base.nodePath, when.schedule, stored),
    maximumRunCount: readAtLeast(keep(input.maximumRunCount, base.maximumRunCount), 1, ['maximumRunCount']),
    deleteWhenDone: keep(input.deleteWhenDone, base.deleteWhenDone) || undefined,
    overlapPolicy: overlap ?? defaultOverlapOf(when.schedule),
    overlapPolicyIsChosen: overlap === defaultOverlapOf(when.schedule) || undefined,
    missedRunPolicy: keep(input.missedRunPolicy, base.missedRunPolicy) ?? 'FIRE_ONCE',
    missedAfter:
      readAtLeast(keep(input.missedAfter, base.missedAfter), 1000, ['missedAfter'], 'ms') ?? DEFAULT_MISSED_AFTER,
    pauseAfterFailures: readAtLeast(keep(input.pauseAfterFailures, base.pauseAfterFailures), 1, ['pauseAfterFailures']),
    execution: input.execution
      ? within(['execution'], () => readExecution(input.execution!, stored?.execution))
      : keep(input.execution, base.execution),
    notify: input.notify ? readList(input.notify, ['notify'], readNotifyRule) : keep(input.notify, base.notify),
    succeedWithin: readAtLeast(keep(input.succeedWithin, base.succeedWithin), 1000, ['succeedWithin'], 'ms'),
    alertTo: alertTo?.length ? readNames(alertTo, ['alertTo']) : undefined,
    tracingEnabled: keep(input.tracingEnabled, base.tracingEnabled) || undefined,
    metadata: input.metadata === undefined ? base.metadata : readDocument(input.metadata, ['metadata']),
    runAs: named('runAs'),
    ownedBy: named('ownedBy'),
  })
  // Spreading these would take longer than all of the checks.
  const definition: Definition = Object.assign(identityOf(base as Definition), when, rest)
  checkRights(reading, definition, stored)
  checkSucceedWithin(configCache, definition)
  return definition
}

function readActivityTarget(
  { configCache, caller }: DefinitionContext,
  input: TargetInput | null | undefined,
  nodePath: string,
  schedule: Schedule,
  stored?: Definition,
) {
  if (input === null)
    throw invalid(['target'], 'An activity needs a target. Leave the field out to keep the stored one.')
  const event = isTriggered(schedule)
  const read = (target: TargetInput, principal = caller) =>
    within(['target'], () =>
      readTarget(target, stored?.target, { configCache, principal, nodePath }, { event, steps: [] }),
    )
  if (!stored) return read(input!)
  const asStored = targetAsInput(stored.target)
  if (input !== undefined && JSON.stringify(input) !== JSON.stringify(asStored)) return read(input)
  // The same target needs no rights, but its templates may have lost their event.
  if (!event && isTriggered(stored.schedule)) read(asStored, { ...caller, isAdmin: true })
  return stored.target
}

/** The policy that somebody has chosen, if any. */
function readOverlap(
  { overlapPolicy, allowParallelExecution: parallel }: DefinitionInput,
  stored: OverlapPolicy | undefined,
  schedule: Schedule,
): OverlapPolicy | undefined {
  if (overlapPolicy && parallel != null && parallel !== (overlapPolicy === 'ALLOW')) {
    throw invalid(
      ['allowParallelExecution'],
      `${parallel} contradicts the overlap policy ${overlapPolicy}. Give only one of the two.`,
    )
  }
  if (parallel) return 'ALLOW'
  const policy = keep(overlapPolicy, stored)
  if (policy !== 'ALLOW' || overlapPolicy || parallel === undefined) return policy
  // Where SKIP is the default, switching ALLOW off only goes back to that, and is no choice to outlive a change of kind.
  return parallel === null || defaultOverlapOf(schedule) === 'SKIP' ? undefined : 'SKIP'
}

function readNotifyRule({ on, usernames, groups, endpoint }: NotifyRuleInput, field: string[]): NotifyRule {
  if (on.length === 0) throw invalid([...field, 'on'], 'It is empty. Name at least one event, such as FAILED.')
  if (on.includes('LOG') || on.includes('PROGRESS')) {
    throw invalid(
      [...field, 'on'],
      'LOG and PROGRESS come ten a second, too often to notify of. Subscribe to runEvents for them.',
    )
  }
  if (!usernames?.length && !groups?.length && endpoint == null)
    throw invalid(field, 'The rule names nobody. Give usernames, groups or an endpoint.')
  const names = (list: string[] | null | undefined, name: string) =>
    list?.length ? readList(list, [...field, name], readName) : null
  return withoutBlanks<NotifyRule>({
    on: [...new Set(on)],
    usernames: names(usernames, 'usernames'),
    groups: names(groups, 'groups'),
    endpoint: endpoint == null ? null : readName(endpoint, [...field, 'endpoint']),
  })
}

export const mayDirect = (caller: Caller, definition: Definition) =>
  caller.isAdmin || caller.username === ownerOf(definition)

function checkRights(reading: DefinitionContext, definition: Definition, stored: Definition | undefined): void {
  const changed = (field: keyof Definition) =>
    stored ? !isDeepStrictEqual(definition[field], stored[field]) : field in definition
  const { credentials, caller } = reading
  const { runAs, ownedBy, agentId } = definition
  if (changed('runAs') && !caller.isAdmin)
    throw forbidden(['runAs'], 'Only an admin sets or changes runAs. Leave it as it is.')
  if (changed('runAs') && runAs !== undefined && !credentials.user(runAs))
    throw notFound(['runAs'], `user ${quoted(runAs)}`)
  // A follower takes its input from its source.
  const follows = definition.schedule.kind === 'AFTER' && changed('schedule')
  const directing = follows
    ? 'schedule'
    : (['target', 'metadata', 'execution', 'notify', 'alertTo'] as const).find(changed)
  if (directing && !mayDirect(caller, definition)) {
    throw forbidden(
      [directing],
      `The activity runs as ${ownerOf(definition)}, so only that user or an admin changes its ${directing}.`,
    )
  }
  if (
    changed('ownedBy') &&
    ownedBy !== undefined &&
    !caller.isAdmin &&
    ownedBy !== caller.username &&
    !caller.groups.includes(ownedBy)
  ) {
    throw forbidden(['ownedBy'], `You are not in the group ${quoted(ownedBy)}. Name one of your own.`)
  }
  if (
    changed('schedule') &&
    caller.agentId !== null &&
    (agentId ?? caller.agentId) !== caller.agentId &&
    repeats(definition)
  ) {
    throw forbidden(
      [stored ? 'schedule' : 'agentId'],
      'An agent may give another agent a one-off, never a recurring activity. Use runAt.',
    )
  }
  if (changed('alertTo') || changed('runAs')) checkActivityAlertTo(reading, definition)
  if (changed('notify'))
    definition.notify?.forEach((rule, index) => within(['notify', String(index)], () => checkNotifyRule(reading, rule)))
  if (
    (runAs !== undefined || agentId !== undefined || caller.username !== definition.createdBy) &&
    (changed('runAs') || changed('target'))
  ) {
    checkOwnerMayRun(reading, definition)
  }
}

function checkNotifyRule(
  { configCache, credentials, caller }: DefinitionContext,
  { usernames = [], groups = [], endpoint }: NotifyRule,
): void {
  if (endpoint !== undefined) checkMessageEndpoint(configCache, caller, endpoint, ['endpoint'])
  if (caller.isAdmin) {
    const unknown = usernames.find((username) => !credentials.user(username))
    if (unknown !== undefined) throw notFound(['usernames'], `user ${quoted(unknown)}`)
  } else if (usernames.some((username) => username !== caller.username)) {
    throw forbidden(['usernames'], 'A member notifies only itself and its groups. Remove the other users.')
  } else if (groups.some((group) => !caller.groups.includes(group))) {
    throw forbidden(['groups'], 'A member notifies only itself and its groups. Remove the other groups.')
  }
}

/** Refuses now what admission would reject at every firing. */
function checkOwnerMayRun({ configCache, credentials }: DefinitionContext, definition: Definition): void {
  const { nodePath, target, schedule } = definition
  const principal = principalOf(credentials, definition)
  if (!principal || principal.isAdmin) return
  const refuse = (what: string) =>
    forbidden(
      [definition.runAs ? 'runAs' : 'target'],
      `It would run as ${principal.username}, who may not use ${what}. Give that user a group that is admitted.`,
    )
  if (!nodeAdmits(configCache, principal, nodePath)) throw refuse(`the node ${nodePath}`)
  try {
    readTarget(
      targetAsInput(target),
      target,
      { configCache, principal, nodePath },
      { event: isTriggered(schedule), steps: [] },
    )
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    if (error.code === 'NOT_FOUND') throw refuse(`the target's ${error.field.at(-1)}`)
  }
}
