import cronstrue from 'cronstrue'
import { parseCron } from './cron-syntax.js'
import { describeDuration } from './duration.js'
import type { Timing } from './recurrence.js'
import { formatLocal } from './zone.js'

/** The schedule in words, with its zone. */
export function describeTiming({ rule, timeZone }: Timing): string {
  switch (rule.kind) {
    case 'ONCE':
      return `Once, at ${formatLocal(rule.runAt, timeZone)} (${timeZone})`
    case 'EVERY':
      return `Every ${describeDuration(rule.every)}`
    case 'CRON':
      return `${cronstrue.toString(parseCron(rule.cron).fields.join(' '), { use24HourTimeFormat: true })} (${timeZone})`
    case 'RRULE':
      return `By the rule ${rule.rrule} (${timeZone})`
  }
}
