import { CalendarOff } from 'lucide-react'
import { mutate } from '../data/client.js'
import { ACTIVITIES, useLive } from '../data/live.js'
import { type ActivityStateFragment, SkipOccurrenceDocument, UpcomingDocument } from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { Card, Empty, Loaded } from '../ui/page.js'
import { Table } from '../ui/table.js'
import { timeText } from '../ui/time.js'
import { Due, Occurrence } from './occurrence.js'
import { useRights } from './rights.js'

export function Upcoming({ activity }: { activity: ActivityStateFragment }) {
  const { id, timeZone, enabled, scheduleKind } = activity
  const may = useRights(activity)
  const live = useLive(UpcomingDocument, { id }, { watch: ACTIVITIES, poll: 15_000 })
  const why = scheduleKind === 'EVENT' ? 'It fires when a matching event arrives.' : !enabled && 'It is not enabled.'
  return (
    <Card>
      <Loaded live={live}>
        {({ scheduledActivity }) => (
          <Table
            label="Upcoming occurrences"
            rows={scheduledActivity?.upcoming ?? []}
            keyOf={({ at, shiftedFrom }) => shiftedFrom ?? at}
            empty={
              <Empty Icon={CalendarOff} title="Nothing is coming up">
                {why}
              </Empty>
            }
            columns={[
              {
                title: `Occurrence (${timeZone})`,
                kind: 'main',
                cell: (row) => <Occurrence occurrence={row} zone={timeZone} />,
              },
              { title: 'Due', kind: 'extra', cell: (row) => <Due occurrence={row} /> },
              may('skipOccurrence') && {
                title: 'Skip',
                kind: 'end',
                cell({ shiftedFrom, skipReason, ...row }) {
                  const at = shiftedFrom ?? row.at
                  if (skipReason && skipReason !== 'MARKED') return null
                  const verb = skipReason ? 'Restore' : 'Skip'
                  return (
                    <ActionButton
                      aria-label={`${verb} ${timeText(at, 'occurrence', timeZone)}`}
                      act={() => mutate(SkipOccurrenceDocument, { id, at, skip: !skipReason })}
                    >
                      {verb}
                    </ActionButton>
                  )
                },
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  )
}
