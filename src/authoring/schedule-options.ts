// What `schedule` and `cancel` take, in an application, in the client and in SQL, and what that is in the API's terms.
import { PunctualError } from '../client/errors.js'
import type { CreateScheduledActivityInput } from '../client/generated/schema.js'
import { parseDuration } from '../time/duration.js'
import { asStored, parseInput, refused } from './check-input.js'
import type { Action } from './define-action.js'

interface Kinds {
  /** Once, after a duration such as "3d". */
  in: string
  /** Once, at this instant. One that has passed fires at once. */
  at: Date | string
  cron: string
  rrule: string
  /** A duration, such as "15m". */
  every: string
}

type OneOf<Fields> = {
  [Chosen in keyof Fields]: Pick<Fields, Chosen> & Partial<Record<Exclude<keyof Fields, Chosen>, undefined>>
}[keyof Fields]

/** The action and its input are the target, and `cancel` could not find what is another user's or a set's. */
const NOT_OPTIONS = ['schedule', 'target', 'createdFor', 'set'] as const
const KINDS = ['in', 'at', 'cron', 'rrule', 'every'] as const

export type ScheduleOptions = OneOf<Kinds> &
  Omit<CreateScheduledActivityInput, (typeof NOT_OPTIONS)[number] | 'startAt' | 'endAt'> & {
    startAt?: Date | string | null
    endAt?: Date | string | null
  }

export interface CancelOptions {
  /** The node that it was scheduled in. /projects/default when absent. */
  nodePath?: string | null
}

/** An action that `defineAction` gave, or the code of any. */
export type Schedulable<Input> = Action<Input, unknown> | string

/** The arguments of `schedule` as JSON, with the input checked against the action's schema. */
export async function readArguments(action: Schedulable<unknown>, input: unknown, options: object | undefined) {
  const taker = typeof action === 'string' ? { code: action } : action
  if (typeof taker?.code !== 'string') throw refused(['action'], 'Give what defineAction returned, or a code.')
  const call = {
    action: taker.code,
    input: asStored(input, 'input'),
    options: asStored(options ?? {}, 'options') as ScheduleOptions,
  }
  await parseInput(taker, call.input)
  return call
}

export function readDuration(text: unknown, option: string): number {
  if (typeof text !== 'string') throw refused([option], 'Give a duration with its unit, like "30s" or "3d".')
  try {
    return parseDuration(text)
  } catch (error) {
    throw refused([option], (error as Error).message)
  }
}

export function readCancelKey(key: unknown): string {
  if (typeof key === 'string') return key
  throw refused(['key'], 'Give the key that it was scheduled with, as a string.')
}

/** `in` counts from `now`. */
export function activityInputOf(
  { action, input, options }: { action: string; input: unknown; options: ScheduleOptions },
  now: number,
): CreateScheduledActivityInput {
  const kinds = KINDS.filter((kind) => options[kind] != null)
  if (kinds.length !== 1) {
    const has = kinds.join(' and ') || 'none'
    throw refused(['options'], `A schedule has exactly one of in, at, cron, rrule and every, and this has ${has}.`)
  }
  const foreign = NOT_OPTIONS.find((name) => name in options)
  if (foreign) throw refused([foreign], 'It is no option of schedule. Use createScheduledActivity for that.')
  const { in: delay, at, cron, rrule, every, ...others } = options
  const runAt = delay == null ? (at as string) : new Date(now + readDuration(delay, 'in')).toISOString()
  const [kind] = kinds as [keyof Kinds]
  return Object.assign(others as Partial<CreateScheduledActivityInput>, {
    schedule: runAt == null ? { [kind]: options[kind] } : { runAt },
    target: { actionCall: { action, input, literal: true } },
    deleteWhenDone: others.deleteWhenDone ?? runAt != null,
  }) as CreateScheduledActivityInput
}

/** The argument or the option that lies behind a field of a mutation's input. */
function optionAt(field: string[]): string[] {
  const path = field
    .join('.')
    .replace(/^input\.(activities\.\d+\.?)?/, '')
    .replace(/^(schedule|target\.actionCall)\./, '')
    .replace(/^runAt$/, 'at')
    .replace(/^pruneKeys\.\d+$/, 'key')
    .replace(/^pruneNodePath$/, 'nodePath')
  return path ? path.split('.') : []
}

/** A refusal of the API's, in the words that the caller used. */
export function inCallersWords({ code, field, message }: PunctualError['userErrors'][number]): PunctualError {
  const path = optionAt(field ?? [])
  const text = path.length > 0 ? `${path.join('.')}: ${message}` : message
  return new PunctualError(code, text, [{ code, field: path, message }])
}
