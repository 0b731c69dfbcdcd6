import type { Clock } from '../db/clock/clock.js'
import type { ConfigCache } from '../db/config-cache.js'
import { type CalendarSpec, compileCalendar, type CompiledCalendar } from '../time/calendar.js'
import { SlicedWork } from '../time/sliced-work.js'

const compilations = new WeakMap<CalendarSpec, SlicedWork<CompiledCalendar>>()

export function compilationOf(spec: CalendarSpec, isStored = false): SlicedWork<CompiledCalendar> {
  if (!compilations.has(spec)) compilations.set(spec, compileCalendar(spec, isStored))
  return compilations.get(spec)!
}

export function calendarOf(configCache: ConfigCache, code: string): CompiledCalendar | undefined {
  const row = configCache.calendars.get(code)
  return row && compilationOf(row.spec, true).now()
}

/** Compiles a calendar and warmUps it, in slices. Rejects with a TimeError if it is malformed or too dear to judge. */
export async function prepareCalendar(spec: CalendarSpec, now: number, isStored = false): Promise<void> {
  const calendar = await compilationOf(spec, isStored).inSlices()
  await new SlicedWork(calendar.warmUp(now)).inSlices()
}

/** Prepares each calendar as soon as this server learns of it, so that no firing has to wait for a large one. */
export function compileCalendarsAhead(configCache: ConfigCache, clock: Clock): void {
  configCache.on('changed', () => {
    for (const { spec } of configCache.calendars.values()) {
      // A failure to compile is thrown again to whoever uses the calendar.
      if (!compilations.has(spec)) prepareCalendar(spec, clock.now(), true).catch(() => {})
    }
  })
}
