import { DAY, dayOf, MINUTE } from './civil.js'
import type { Period, RepeatingEvent } from './cover.js'
import type { Cron } from './cron-syntax.js'
import { matchesDay } from './day-filter.js'
import type { Steps } from './sliced-work.js'
import type { Zone } from './zone.js'

/** All that a calendar is made of. */
export interface Sources {
  zone: Zone
  periods: Period[]
  crons: Cron[]
  repeating: RepeatingEvent[]
}

/** Of the zone's days from `first` up to `end`, those on which something begins. A cover cannot say where that is. */
export function* daysWithAStart(
  { zone, periods, crons, repeating }: Sources,
  first: number,
  end: number,
): Steps<Set<number>> {
  const dayAt = (at: number) => dayOf(zone.wallAt(at))
  const [from, to] = [zone.instantOf(first * DAY), zone.instantOf(end * DAY)]
  const days = new Set(
    periods.filter((period) => period.from >= from && period.from < to).map(({ from }) => dayAt(from)),
  )
  for (let day = first; day < end; day++) if (crons.some((cron) => matchesDay(cron, day))) days.add(day)
  for (const { starts, until, endOf, exceptedFrom } of repeating) {
    const stop = Math.min(until, to)
    for (let at = from, start; at < stop && (start = starts.first(at, stop)) !== null;) {
      const takesTime = exceptedFrom(start) === null && endOf(start) > start
      if (takesTime) days.add(dayAt(start))
      at = Math.max(start + MINUTE, takesTime ? zone.instantOf((dayAt(start) + 1) * DAY) : start)
      yield
    }
    yield
  }
  return days
}
