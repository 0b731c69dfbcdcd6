import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import { savedField } from '../../catalog/saved-fields.js'
import { Calendar } from '../../db/entities/rules.js'
import { reconsiderDeferrals } from '../../engine/calendar-change.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { within } from '../../model/refusal.js'
import { readList, readName, readText } from '../../model/text.js'
import { type CalendarSpec, compileCalendar, type Period } from '../../time/calendar.js'
import { canonicalZone } from '../../time/zone.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'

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
  compileCalendar(spec)
  return { code, name: savedField(input.name, stored?.name, code, (name) => readName(name, ['name'])), spec }
}

export const saveCalendar = (app: App, caller: Caller, { input }: { input: SaveCalendarInput }) =>
  mutate(app, caller, { operation: 'saveCalendar', changesRules: true }, async (ledger, audit) => {
    const code = readCode(input.code, ['input', 'code'])
    const fields = within(['input'], () => readCalendar(code, input, ledger.rules.calendars.get(code)))
    const calendar = ledger.saveRule(Calendar, fields)
    await reconsiderDeferrals(ledger)
    audit.changes = { code, fields: Object.keys(input).filter((key) => input[key as keyof typeof input] !== undefined) }
    return { calendar }
  })
