import { Info } from 'lucide-react'
import type { OccurrenceRowFragment } from '../generated/operations.js'
import { timeText } from '../ui/time.js'

/** With what a clock change, a calendar or a mark does to it. */
export function Occurrence({
  occurrence: { at, note, skipReason },
  zone,
}: {
  occurrence: OccurrenceRowFragment
  zone: string
}) {
  const time = <time dateTime={at}>{timeText(at, 'occurrence', zone)}</time>
  return (
    <div className="occurrence">
      {skipReason ? <s>{time}</s> : time}
      {note && (
        <small className="warn">
          <Info /> {note}
        </small>
      )}
    </div>
  )
}
