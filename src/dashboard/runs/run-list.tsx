import { ListChecks, Pause, Play } from 'lucide-react'
import { useState } from 'react'
import { Link } from 'wouter'
import { nameOf } from '../activities/naming.js'
import { CHANGES_OF_STATUS, useLive } from '../data/live.js'
import { type RunCause, type RunRowFragment, RunsDocument, type RunStatus } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Filter, NodeFilter } from '../ui/filters.js'
import { Card, Empty, Loaded } from '../ui/page.js'
import { Lines, Pager, Table } from '../ui/table.js'
import { Elapsed, Instant, instantText } from '../ui/time.js'
import { counted, elapsedText, inWords } from '../ui/words.js'
import { ActOnRuns } from './many.js'
import { ACTIVE, FAILING, Status, STATUSES } from './status.js'
import { troubleOf } from './trouble.js'

const GROUPS = { active: ACTIVE, failing: FAILING }
const STATUS_TITLES: Record<string, string> = {
  active: 'Active, of any kind',
  failing: 'Failing, of any kind',
  ...Object.fromEntries(Object.keys(STATUSES).map((status) => [status, inWords(status)])),
}

/** Lists have only top-level runs. */
const LISTED_CAUSES: Record<Exclude<RunCause, 'NOTICE'>, string> = {
  SCHEDULE: 'Schedule',
  MANUAL: 'Manual',
  AFTER: 'After another',
  EVENT: 'Event',
  BACKFILL: 'Backfill',
  RETRY: 'Retry',
  CATCH_UP: 'Catch-up',
}
export const CAUSES: Record<RunCause, string> = { ...LISTED_CAUSES, NOTICE: 'Notify rule' }

export const latenessOf = ({ cause, scheduledAt, startedAt }: RunRowFragment) =>
  cause === 'SCHEDULE' && startedAt ? elapsedText(Date.parse(startedAt) - Date.parse(scheduledAt)) : null

const remarkOn = (run: RunRowFragment) =>
  [
    run.occurrenceCount > 1 && counted(run.occurrenceCount, 'occurrence'),
    run.attempt > 1 && `Attempt ${run.attempt}`,
    troubleOf(run),
  ]
    .filter(Boolean)
    .join(' · ')

/** The runs of one activity, or of all. */
export function RunList({ activityId }: { activityId?: string }) {
  const address = useAddress()
  const [held, setHeld] = useState(false)
  const group = address.choice('status', GROUPS)
  const status: RunStatus | undefined = address.choice('status', STATUSES)
  const narrowing = {
    statuses: group ? GROUPS[group] : status && [status],
    cause: address.choice('cause', LISTED_CAUSES),
    underNodePath: address.get('node'),
  }
  const filter = { ...narrowing, scheduledActivityId: activityId }
  const watch = { runs: { scheduledActivityId: activityId, types: CHANGES_OF_STATUS } }
  const live = useLive(RunsDocument, { filter, after: address.get('after') }, { watch, still: held, keep: true })
  const empty = Object.values(narrowing).some(Boolean) ? (
    <Empty Icon={ListChecks} title="No run matches these filters" />
  ) : (
    <Empty Icon={ListChecks} title="No runs yet">
      <p>Every occurrence appears here as it comes due, whether it runs, is skipped or is rejected.</p>
    </Empty>
  )

  return (
    <>
      <div className="filters">
        <Filter name="status" label="Status" any="Any status" choices={STATUS_TITLES} />
        <Filter name="cause" label="Cause" any="Any cause" choices={LISTED_CAUSES} />
        {!activityId && <NodeFilter />}
        <ActOnRuns filter={filter} statuses={filter.statuses} />
        <button className="button last" onClick={() => setHeld(!held)}>
          {held ? <Play /> : <Pause />} {held ? 'Resume updates' : 'Hold still'}
        </button>
      </div>
      <Card>
        <Loaded live={live}>
          {({ runs }) => (
            <>
              <Table
                label="Runs"
                rows={runs.nodes}
                keyOf={({ id }) => id}
                empty={empty}
                columns={[
                  { title: 'Status', cell: ({ status }) => <Status status={status} /> },
                  {
                    title: activityId ? 'Scheduled for' : 'Run of',
                    kind: 'main',
                    cell: (run) => (
                      <>
                        <Lines below={remarkOn(run)}>
                          <Link className="name" href={`/runs/${run.id}`}>
                            {activityId ? instantText(run.scheduledAt) : nameOf(run.activity)}
                          </Link>
                        </Lines>
                        {!activityId && <small className="narrow-only">{instantText(run.scheduledAt)}</small>}
                      </>
                    ),
                  },
                  !activityId && {
                    title: 'Scheduled for',
                    kind: 'extra',
                    cell: (run) => <Instant at={run.scheduledAt} />,
                  },
                  { title: 'Cause', kind: 'extra', cell: ({ cause }) => CAUSES[cause] },
                  { title: 'Late by', kind: 'extra', cell: (run) => latenessOf(run) ?? '–' },
                  { title: 'Took', cell: (run) => <Elapsed from={run.startedAt} to={run.finishedAt} /> },
                ]}
              />
              <Pager pageInfo={runs.pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  )
}
