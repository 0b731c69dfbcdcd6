import type { Calendar } from '../db/entities/rules.js'
import type { Rules } from '../db/rules.js'
import { compileCalendar, type CompiledCalendar } from '../time/calendar.js'

const compiled = new WeakMap<Calendar, CompiledCalendar>()

export function calendarOf(rules: Rules, code: string): CompiledCalendar | undefined {
  const row = rules.calendars.get(code)
  if (row && !compiled.has(row)) compiled.set(row, compileCalendar(row.spec))
  return row && compiled.get(row)
}
