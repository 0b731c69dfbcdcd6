import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../access/caller.js'
import { compilationOf, prepareCalendar } from '../../catalog/calendars.js'
import { readCode } from '../../catalog/code.js'
import { savedField } from '../../catalog/saved-fields.js'
import { Calendar } from '../../db/entities/config.js'
import { reconsiderDeferrals, reconsiderShifts, reviewActivities, transact } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { within } from '../../model/refusal.js'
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

function readCalendar(code: string, input: SaveCalendarInput, stored?: Calendar): Omit<Calendar, 'changedIn'> {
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

export function saveCalendar(app: App, caller: Caller, { input, createOnly }: SaveArgs<SaveCalendarInput>) {
  const mutation = { operation: 'saveCalendar', subject: input.code, changesConfig: true }
  return guarded(app, caller, mutation, async () => {
    const code = readCode(input.code, ['input', 'code'])
    const read = (stored?: Calendar) => within(['input'], () => readCalendar(code, input, stored))
    // A large file is compiled before the transaction, which would keep others waiting.
    const expected = read(app.configCache.calendars.get(code))
    await prepareCalendar(expected.spec, app.clock.now()).catch((error: unknown) =>
      within(['input'], () => {
        throw error
      }),
    )

    const save = audited(caller, mutation, async (uow, audit) => {
      if (createOnly && uow.configCache.calendars.has(code)) throw existsAlready('calendar', code, 'code')
      const latest = read(uow.configCache.calendars.get(code))
      const fields = isDeepStrictEqual(latest, expected) ? expected : latest
      const { warnings } = within(['input'], () => compilationOf(fields.spec).now())
      const calendar = uow.saveConfig(Calendar, fields)
      await reconsiderShifts(uow.tx, uow.now)
      await reconsiderDeferrals(uow)
      audit.changes = {
        code,
        fields: Object.keys(input).filter((key) => input[key as keyof typeof input] !== undefined),
      }
      return { calendar, warnings }
    })
    const saved = await transact(app, mutation, save)
    // Again, for any that began to shift while that was committing. The first batch is reviewed before the answer.
    await reconsiderShifts(app.db, app.clock.now())
    await reviewActivities(app)()
    app.engine.lookAround()
    return saved
  })
}
