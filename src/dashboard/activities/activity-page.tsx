import { Pencil, Play, SearchX } from 'lucide-react'
import { Link, useLocation } from 'wouter'
import { parseDuration } from '../../time/duration.js'
import { AuditTable } from '../admin/audit-table.js'
import { AlertNotice } from '../alerts/alert.js'
import { ACTIVITIES, useLive } from '../data/live.js'
import { type ActivityDetailFragment, ActivityDocument } from '../generated/operations.js'
import { RunList } from '../runs/run-list.js'
import { ActionButton } from '../ui/action.js'
import { Json } from '../ui/code.js'
import { Card, Empty, Facts, Loaded, Page, Tabs } from '../ui/page.js'
import { plainly } from '../ui/plainly.js'
import { Instant, Relative } from '../ui/time.js'
import { numberText, shortPath, spanText } from '../ui/words.js'
import { ActivityMenu, runNow } from './actions.js'
import { ActivityDialogAtAddress } from './dialog/at-address.js'
import { Explain } from './explain.js'
import { Grants } from './grants.js'
import { ActivityLink, nameOf, targetOf } from './naming.js'
import { MISSED_TITLES, OVERLAP_TITLES } from './policies.js'
import { useRights } from './rights.js'
import { EnabledSwitch, isTimed, StandingBadge } from './standing.js'
import { Upcoming } from './upcoming.js'

const ABOVE = <Link href="/activities">Activities</Link>

export default function ActivityPage({ id, tab }: { id: string; tab?: string }) {
  const live = useLive(ActivityDocument, { id }, { watch: ACTIVITIES, poll: 15_000 })
  if (live.data?.scheduledActivity) return <Activity activity={live.data.scheduledActivity} tab={tab} />
  return (
    <Page title="Activity" above={ABOVE}>
      <Loaded live={live}>
        {() => <Empty Icon={SearchX} title="There is no such activity, or it is not yours to see." />}
      </Loaded>
    </Page>
  )
}

function Activity({ activity, tab }: { activity: ActivityDetailFragment; tab?: string }) {
  const [, navigate] = useLocation()
  const base = `/activities/${activity.id}`
  const may = useRights(activity)
  const { disabledNote, disabledReason } = activity
  const actions = !activity.deletedAt && (
    <>
      <EnabledSwitch activity={activity} />
      {may('updateScheduledActivity') && (
        <Link className="button" href={`${base}/edit`}>
          <Pencil /> Edit
        </Link>
      )}
      {may('runNow') && (
        <ActionButton className="button primary" act={() => runNow(activity)}>
          <Play /> Run now
        </ActionButton>
      )}
      <ActivityMenu activity={activity} />
    </>
  )
  return (
    <Page
      title={nameOf(activity)}
      above={ABOVE}
      badge={<StandingBadge activity={activity} />}
      about={activity.scheduleDescription}
      actions={actions}
    >
      {activity.openAlerts.map((alert) => (
        <AlertNotice key={alert.id} alert={alert} />
      ))}
      {disabledNote && (
        <p className="notice warn">{disabledReason === 'BY_USER' ? disabledNote : plainly(disabledNote)}</p>
      )}
      <div className="with-side">
        <div className="column">
          <Tabs
            label="About this activity"
            links={{
              History: base,
              Upcoming: `${base}/upcoming`,
              Definition: `${base}/definition`,
              Changes: `${base}/changes`,
            }}
          />
          <Tab activity={activity} tab={tab} />
        </div>
        <div className="column">
          <Card title="Details">
            <Details activity={activity} />
          </Card>
          {isTimed(activity) && <Explain id={activity.id} />}
          <Grants activity={activity} />
        </div>
      </div>
      {tab === 'edit' && (
        <ActivityDialogAtAddress activity={activity} onClose={() => navigate(base, { replace: true })} />
      )}
    </Page>
  )
}

function Tab({ activity, tab }: { activity: ActivityDetailFragment; tab?: string }) {
  switch (tab) {
    case 'upcoming':
      return <Upcoming activity={activity} />
    case 'definition':
      return <Json value={activity.definition} what="the definition" />
    case 'changes':
      return <AuditTable activityId={activity.id} />
    default:
      return <RunList activityId={activity.id} />
  }
}

function Details({ activity }: { activity: ActivityDetailFragment }) {
  const { nextFiringAt, disabledUntil, runCount, maximumRunCount, deletedAt, nodePath, follows, followers } = activity
  const { outbound } = (activity.definition as { target: { outbound?: { url?: string; endpoint?: string } } }).target
  return (
    <Facts
      of={{
        'Next run': nextFiringAt && <Relative at={nextFiringAt} />,
        'Paused until': disabledUntil && <Instant at={disabledUntil} />,
        Follows: follows && <ActivityLink activity={follows} />,
        'Followed by': followers.length > 0 && (
          <div className="stack">
            {followers.map((follower) => (
              <ActivityLink key={follower.id} activity={follower} />
            ))}
          </div>
        ),
        Target: targetOf(activity),
        'Sends to': outbound?.url ?? outbound?.endpoint,
        Node: <Link href={`/activities?node=${encodeURIComponent(nodePath)}`}>{shortPath(nodePath)}</Link>,
        Key: activity.key && <code>{activity.key}</code>,
        Set: activity.set && <code>{activity.set}</code>,
        'Time zone': activity.timeZone,
        'Run count': numberText(runCount) + (maximumRunCount === null ? '' : ` of ${numberText(maximumRunCount)}`),
        'On overlap': OVERLAP_TITLES[activity.overlapPolicy],
        'When missed': MISSED_TITLES[activity.missedRunPolicy],
        'Must succeed within': activity.succeedWithin && spanText(parseDuration(activity.succeedWithin)),
        'Alerts go to': activity.alertTo.join(', '),
        'When done': activity.deleteWhenDone && 'It is deleted',
        'Runs as': activity.runAs ?? activity.createdBy,
        'Owned by': activity.ownedBy,
        Agent: activity.agent?.name,
        Created: <Instant at={activity.createdAt} />,
        Revision: activity.revision,
        Deleted: deletedAt && <Instant at={deletedAt} />,
      }}
    />
  )
}
