import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../access/caller.js'
import { compilationOf, prepareCalendar } from '../../catalog/calendars.js'
import { readCode } from '../../catalog/code.js'
import { savedField } from '../../catalog/saved-fields.js'
import type { ConfigFields } from '../../db/config-cache.js'
import { Calendar } from '../../db/entities/config.js'
import {
  reconsiderDeferrals,
  reconsiderShifts,
  reviewActivities,
  transact,
  type UnitOfWork,
} from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { within, withinAsync } from '../../model/refusal.js'
import { readList, readName, readText } from '../../model/text.js'
import type { CalendarSpec } from '../../time/calendar.js'
import type { Period } from '../../time/cover.js'
import { canonicalZone } from '../../time/zone.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { audited, guarded } from '../mutate.js'

const MOST_DATES = 10_000

export type SaveCalendarInput = { code: string } & Optional<{
  name: string
  timeZone: string
  dates: string[]
  periods: Period[]
  crons: string[]
  ics: string
}>

const readTrimmed = (text: string, field: string[]) => readText(text, field).trim()

export type CalendarFields = ConfigFields<Calendar>

function readCalendar(code: string, input: SaveCalendarInput, stored?: Calendar): CalendarFields {
  const was = stored?.spec
  const spec: CalendarSpec = {
    timeZone: savedField(input.timeZone, was?.timeZone, 'UTC', canonicalZone),
    dates: savedField(input.dates, was?.dates, [], (dates) => readList(dates, ['dates'], readTrimmed, MOST_DATES)),
    periods: savedField(input.periods, was?.periods, [], (periods) =>
      readList(periods, ['periods'], ({ from, to }) => ({ from, to }), MOST_DATES),
    ),
    crons: savedField(input.crons, was?.crons, [], (crons) => readList(crons, ['crons'], readTrimmed)),
    ics: savedField(input.ics, was?.ics, null, (ics) => readText(ics, ['ics'], LIMITS.requestBytes)),
  }
  return { code, name: savedField(input.name, stored?.name, code, (name) => readName(name, ['name'])), spec }
}

/** A large file is compiled before the transaction, which would keep others waiting. */
export const readCalendarAhead = (
  app: App,
  code: string,
  input: SaveCalendarInput,
  stored: Calendar | undefined,
  field: string[],
) =>
  withinAsync(field, async () => {
    const fields = readCalendar(code, input, stored)
    await prepareCalendar(fields.spec, app.clock.now())
    return fields
  })

/** Comes before the unit of work locks any activity, since it writes their states directly. */
export async function reconsiderCalendars(uow: UnitOfWork): Promise<void> {
  await reconsiderShifts(uow.tx, uow.now)
  await reconsiderDeferrals(uow)
}

/** Again, for any that began to shift while the change was committing. The first batch is reviewed before the answer. */
export async function afterCalendarChange(app: App): Promise<void> {
  await reconsiderShifts(app.db, app.clock.now())
  await reviewActivities(app)()
  app.engine.lookAround()
}

export function saveCalendar(app: App, caller: Caller, { input, createOnly }: SaveArgs<SaveCalendarInput>) {
  const mutation = { operation: 'saveCalendar', subject: input.code, changesConfig: true }
  return guarded(app, caller, mutation, async () => {
    const code = readCode(input.code, ['input', 'code'])
    const expected = await readCalendarAhead(app, code, input, app.configCache.calendars.get(code), ['input'])
    const save = audited(caller, mutation, async (uow, audit) => {
      if (createOnly && uow.configCache.calendars.has(code)) throw existsAlready('calendar', code, 'code')
      const latest = within(['input'], () => readCalendar(code, input, uow.configCache.calendars.get(code)))
      const fields = isDeepStrictEqual(latest, expected) ? expected : latest
      const { warnings } = within(['input'], () => compilationOf(fields.spec).now())
      const calendar = uow.saveConfig(Calendar, fields)
      await reconsiderCalendars(uow)
      audit.changes = {
        code,
        fields: Object.keys(input).filter((key) => input[key as keyof typeof input] !== undefined),
      }
      return { calendar, warnings }
    })
    const saved = await transact(app, mutation, save)
    await afterCalendarChange(app)
    return saved
  })
}
