import type { Rules } from '../db/rules.js'
import { type CalendarSpec, type CompiledCalendar, compileCalendar } from '../time/calendar.js'
import type { SlicedWork } from '../time/sliced-work.js'

const compilations = new WeakMap<CalendarSpec, SlicedWork<CompiledCalendar>>()

export function compilationOf(spec: CalendarSpec): SlicedWork<CompiledCalendar> {
  if (!compilations.has(spec)) compilations.set(spec, compileCalendar(spec))
  return compilations.get(spec)!
}

export function calendarOf(rules: Rules, code: string): CompiledCalendar | undefined {
  const row = rules.calendars.get(code)
  return row && compilationOf(row.spec).now()
}

/** Compiles each calendar as soon as this server learns of it, so that no firing has to wait for a large one. */
export function compileCalendarsAhead(rules: Rules): void {
  rules.on('changed', () => {
    for (const { spec } of rules.calendars.values()) {
      // A failure is thrown again to whoever uses the calendar.
      compilationOf(spec)
        .inSlices()
        .catch(() => {})
    }
  })
}
