import { HOUR, MINUTE } from './civil.js'
import type { Cron } from './cron-syntax.js'
import { matchesDay, skipMonths } from './day-filter.js'
import { type DayPlan, NO_TIMES } from './wall-times.js'

export function cronPlan(cron: Cron): DayPlan {
  const times = Int32Array.from(
    cron.hours.flatMap((hour) => cron.minutes.map((minute) => hour * HOUR + minute * MINUTE)),
  )
  return {
    timesOn: (day) => (matchesDay(cron, day) ? times : NO_TIMES),
    skipTo: (day) => skipMonths(cron, day),
  }
}
