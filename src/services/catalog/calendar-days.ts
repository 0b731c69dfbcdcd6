import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { compilationOf } from '../../catalog/calendars.js'
import { invalid, notFound } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { DAY, dayOf, formatWall } from '../../time/civil.js'
import { SlicedWork } from '../../time/sliced-work.js'
import type { App } from '../app.js'

const YEARS = { first: 1900, last: 9998 }

/** The days of one year that a calendar covers, in its own zone. */
export async function listCalendarDays(app: App, caller: Caller, { code, year }: { code: string; year: number }) {
  permit(caller, 'calendarDays')
  if (year < YEARS.first || year > YEARS.last) {
    throw invalid(['year'], `${year} is out of range. Give a year from ${YEARS.first} to ${YEARS.last}.`)
  }
  await app.configCache.refresh(app.db)
  const stored = app.configCache.calendars.get(code.trim())
  if (!stored) throw notFound(['code'], `calendar ${quoted(code)}`)
  const calendar = await compilationOf(stored.spec, true).inSlices()
  const days = calendar.daysCovered(dayOf(Date.UTC(year, 0)), dayOf(Date.UTC(year + 1, 0)))
  return (await new SlicedWork(days).inSlices()).map(({ day, isWhole }) => ({
    date: formatWall(day * DAY).slice(0, 10),
    isWhole,
  }))
}
