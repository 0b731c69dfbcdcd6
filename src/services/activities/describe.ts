// A definition as callers read it: in words, as the input that would save it, and as an attribute document.
import type { ActivityView } from '../../db/activity-view.js'
import { snakeCase } from '../../db/entities/column.js'
import { timingOf } from '../../engine/index.js'
import type { Definition, Schedule, When } from '../../model/definition.js'
import { durationText, executionAsInput } from '../../model/execution.js'
import { isJsonObject, type Json, type JsonObject, withoutBlanks } from '../../model/json.js'
import type { Step } from '../../model/target.js'
import { instant, quoted } from '../../model/text.js'
import { targetAsInput, targetAttributes } from '../../targets/index.js'
import { describeTiming } from '../../time/describe.js'
import { formatDuration } from '../../time/duration.js'
import { describeEvents } from '../../triggers/event-pattern.js'
import { choseOverlap, DEFAULT_MISSED_AFTER } from './read-definition.js'

export function describeSchedule(when: When): string {
  const { schedule } = when
  if (schedule.kind === 'AFTER')
    return `After each run of ${quoted(schedule.key)} that ends as ${schedule.on.join(' or ').toLowerCase().replaceAll('_', ' ')}`
  if (schedule.kind !== 'EVENT') return describeTiming(timingOf(when)!)
  return `On ${describeEvents(schedule)}`
}

function scheduleAsInput(schedule: Schedule): JsonObject {
  switch (schedule.kind) {
    case 'CRON':
      return { cron: schedule.cron }
    case 'RRULE':
      return { rrule: schedule.rrule }
    case 'EVERY':
      return { every: formatDuration(schedule.every) }
    case 'ONCE':
      return { runAt: instant(schedule.runAt) }
    case 'AFTER':
      return { after: { key: schedule.key, on: schedule.on } }
    case 'EVENT': {
      const { kind, ...onEvent } = schedule
      return { onEvent }
    }
  }
}

const instantText = (at: number | undefined) => (at === undefined ? undefined : instant(at))
const unless = <T>(value: T, fallback: T) => (value === fallback ? undefined : value)

/** The options that are set, as input fields. What equals its default is left out, but for an overlap policy that was chosen. */
function optionsAsInput(definition: Definition): JsonObject {
  const { overlapPolicy, execution } = definition
  return withoutBlanks<JsonObject>({
    timeZone: definition.timeZone,
    startAt: instantText(definition.startAt),
    endAt: instantText(definition.endAt),
    jitter: durationText(definition.jitter),
    calendars: definition.calendars?.map((rule) => ({ ...rule })),
    dstGap: unless(definition.dstGap, 'RUN_AFTER'),
    dstRepeat: unless(definition.dstRepeat, 'FIRST'),
    maximumRunCount: definition.maximumRunCount,
    deleteWhenDone: definition.deleteWhenDone,
    allowParallelExecution: overlapPolicy === 'ALLOW' || undefined,
    overlapPolicy: overlapPolicy !== 'ALLOW' && choseOverlap(definition) ? overlapPolicy : undefined,
    missedRunPolicy: unless(definition.missedRunPolicy, 'FIRE_ONCE'),
    missedAfter: durationText(unless(definition.missedAfter, DEFAULT_MISSED_AFTER)),
    pauseAfterFailures: definition.pauseAfterFailures,
    execution: execution && executionAsInput(execution),
    notify: definition.notify?.map((rule) => ({ ...rule })),
    succeedWithin: durationText(definition.succeedWithin),
    alertTo: definition.alertTo,
    tracingEnabled: definition.tracingEnabled,
    metadata: definition.metadata,
    runAs: definition.runAs,
    ownedBy: definition.ownedBy,
  })
}

/**
 * Absent keeps what is stored, so that saving an old copy undoes neither a pause nor the end of one that was meant to
 * end. False keeps a copy on another server from firing what was switched off for good, or has already run.
 */
const enabledAsInput = ({ disabledReason, disabledUntil }: ActivityView['state']) =>
  disabledReason === 'EXHAUSTED' || (disabledReason === 'BY_USER' && disabledUntil === null) ? false : undefined

export function definitionAsInput({ state, definition }: ActivityView): JsonObject {
  const { nodePath, key, set, name, agentId } = definition
  return withoutBlanks<JsonObject>({
    key,
    name,
    nodePath,
    set,
    enabled: enabledAsInput(state),
    schedule: scheduleAsInput(definition.schedule),
    target: targetAsInput(definition.target),
    ...optionsAsInput(definition),
    agentId,
  })
}

/** Fields that hold users' own documents, whose keys stay as they are. */
const DOCUMENTS = new Set(['metadata', 'input', 'overrides', 'body', 'headers', 'match'])

function inSnakeCase(value: Json): Json {
  if (Array.isArray(value)) return value.map(inSnakeCase)
  if (!isJsonObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [snakeCase(key), DOCUMENTS.has(key) ? item : inSnakeCase(item)]),
  )
}

export function attributesJsonOf(definition: Definition): string {
  const { schedule, target, overlapPolicy, missedRunPolicy } = definition
  const policies = { allowParallelExecution: overlapPolicy === 'ALLOW', overlapPolicy, missedRunPolicy }
  return JSON.stringify(
    inSnakeCase({
      ...scheduleAsInput(schedule),
      ...targetAttributes(target),
      ...optionsAsInput(definition),
      ...policies,
      ...(definition.set !== undefined && { set: definition.set }),
    }),
  )
}

export const stepAttributesJsonOf = ({ target, execution, condition, continueOnFailure }: Step): string =>
  JSON.stringify(
    inSnakeCase({
      ...targetAttributes(target),
      ...withoutBlanks<JsonObject>({
        execution: execution && executionAsInput(execution),
        if: condition?.text,
        continueOnFailure,
      }),
    }),
  )
