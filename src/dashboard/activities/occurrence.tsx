import { Info } from 'lucide-react'
import type { OccurrenceRowFragment } from '../generated/operations.js'
import { plainly } from '../ui/plainly.js'
import { Relative, timeText } from '../ui/time.js'

/** No countdown leads to what will not run. */
export const Due = ({ occurrence: { at, deferredUntil, skipReason } }: { occurrence: OccurrenceRowFragment }) =>
  skipReason ? 'Skipped' : <Relative at={deferredUntil ?? at} />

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
          <Info /> {plainly(note, (at) => timeText(at, 'occurrence', zone))}
        </small>
      )}
    </div>
  )
}
