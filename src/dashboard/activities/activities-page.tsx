import { SearchX } from 'lucide-react'
import { Link, useLocation } from 'wouter'
import { useCaller } from '../data/caller.js'
import { EVERYTHING, useLive } from '../data/live.js'
import { ActivitiesDocument, ActivityCountDocument, type ActivityRowFragment } from '../generated/operations.js'
import { Outcomes } from '../runs/status.js'
import { useAddress } from '../ui/address.js'
import { Filter, NodeFilter, SearchBox } from '../ui/filters.js'
import { Card, Empty, Loaded, Page } from '../ui/page.js'
import { useSelection } from '../ui/selection.js'
import { type Column, Lines, Pager, Table } from '../ui/table.js'
import { counted, shortPath } from '../ui/words.js'
import { ActivityMenu } from './actions.js'
import { ActivityDialogAtAddress } from './dialog/at-address.js'
import { NewActivityLink, NoActivities } from './invitation.js'
import { ActOnMatching, ActOnSelected } from './many.js'
import { ActivityLink, nameOf, SCHEDULE_TITLES, TARGET_TITLES, targetOf } from './naming.js'
import { EnabledSwitch, NextRun } from './standing.js'

const STATES = { enabled: 'Enabled', disabled: 'Paused or finished', all: 'Deleted too' }
const ORDERS = { NEXT_RUN: 'Next run first', NAME: 'By name' }

const COLUMNS: Column<ActivityRowFragment>[] = [
  { title: 'Enabled', kind: 'start', cell: (activity) => <EnabledSwitch activity={activity} /> },
  {
    title: 'Activity',
    kind: 'main',
    cell: (activity) => (
      <>
        <Lines below={`${shortPath(activity.nodePath)} · ${targetOf(activity)}`}>
          <ActivityLink activity={activity} />
        </Lines>
        <small className="clip narrow-only">{activity.scheduleDescription}</small>
      </>
    ),
  },
  {
    title: 'Schedule',
    kind: 'main extra',
    cell: ({ scheduleDescription }) => (
      <span className="two-lines" title={scheduleDescription}>
        {scheduleDescription}
      </span>
    ),
  },
  { title: 'Last runs', kind: 'extra', cell: ({ runs }) => <Outcomes runs={runs.nodes} /> },
  { title: 'Next run', cell: (activity) => <NextRun activity={activity} /> },
  { title: 'Actions', kind: 'end', cell: (activity) => <ActivityMenu activity={activity} /> },
]

export function ActivitiesPage() {
  const [path, navigate] = useLocation()
  const address = useAddress()
  const state = address.choice('state', STATES)
  const filter = {
    search: address.get('search'),
    enabled: state && state !== 'all' ? state === 'enabled' : undefined,
    includeDeleted: state === 'all' || undefined,
    activityType: address.choice('target', TARGET_TITLES),
    scheduleKind: address.choice('schedule', SCHEDULE_TITLES),
    underNodePath: address.get('node'),
  }
  const after = address.get('after')
  const orderBy = address.choice('order', ORDERS)
  const live = useLive(ActivitiesDocument, { filter, orderBy, after }, { watch: EVERYTHING, keep: true })
  // Counting is the slow part, so the rows do not wait for it.
  const count = useLive(
    ActivityCountDocument,
    { filter },
    { watch: { activities: true }, pace: 3000, enabled: !!live.data },
  )
  // An agent's every delete waits for a confirmation of its own.
  const maySelect = useCaller().may('setEnabledMany')
  const selectable = live.data?.scheduledActivities.nodes.filter(({ disabledReason }) => disabledReason !== 'DELETED')
  const selection = useSelection(JSON.stringify([filter, after]), selectable ?? [], nameOf)
  const isNarrowed = after !== undefined || Object.values(filter).some((value) => value !== undefined)
  const noMatch = (
    <Empty Icon={SearchX} title="No activity matches">
      <Link href="/activities">Clear the filters</Link>
    </Empty>
  )

  return (
    <Page
      title="Activities"
      badge={
        count.data && (
          <span className="muted">{counted(count.data.scheduledActivities.totalCount, 'activity', 'activities')}</span>
        )
      }
      actions={<NewActivityLink keepFilters />}
    >
      <div className="filters">
        <SearchBox label="Search by name, key or id" />
        <Filter name="state" label="State" any="Any state" choices={STATES} />
        <Filter name="target" label="Target" any="Any target" choices={TARGET_TITLES} />
        <Filter name="schedule" label="Kind of schedule" any="Any schedule" choices={SCHEDULE_TITLES} />
        <NodeFilter />
        <Filter name="order" label="Order" any="Newest first" choices={ORDERS} />
        <ActOnMatching filter={filter} />
      </div>
      <ActOnSelected selection={selection} />
      <Card className="activities">
        <Loaded live={live}>
          {({ scheduledActivities: { nodes, pageInfo } }) => (
            <>
              <Table
                label="Activities"
                rows={nodes}
                keyOf={({ id }) => id}
                columns={[maySelect && selection.column, ...COLUMNS]}
                empty={isNarrowed ? noMatch : <NoActivities />}
              />
              <Pager pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
      {path.startsWith('/activities/new') && (
        <ActivityDialogAtAddress onClose={() => navigate(`/activities${location.search}`, { replace: true })} />
      )}
    </Page>
  )
}
