import { CircleCheck } from 'lucide-react'
import { Link } from 'wouter'
import { ActivityLink, nameOf } from '../activities/naming.js'
import { ACTIVITIES, useLive } from '../data/live.js'
import { type AlertRowFragment, AlertsDocument } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Filter, NodeFilter } from '../ui/filters.js'
import { Card, Empty, Loaded, Page } from '../ui/page.js'
import { plainly } from '../ui/plainly.js'
import { Pager } from '../ui/table.js'
import { Relative } from '../ui/time.js'
import { AlertBadge } from './alert.js'

const STATES = { resolved: 'Resolved' }

function Item({ alert }: { alert: AlertRowFragment }) {
  const { activity, message, openedAt, resolvedAt, run } = alert
  return (
    <li>
      <div className="row">
        <AlertBadge alert={alert} />
        <strong>
          <ActivityLink activity={activity} />
        </strong>
      </div>
      <p>{plainly(message)}</p>
      <div className="row">
        <small>
          Opened <Relative at={openedAt} />
          {resolvedAt && (
            <>
              , resolved <Relative at={resolvedAt} />
            </>
          )}
        </small>
        {run && (
          <Link href={`/runs/${run.id}`} aria-label={`View the run of ${nameOf(activity)}`}>
            View the run
          </Link>
        )}
      </div>
    </li>
  )
}

export default function AlertsPage() {
  const address = useAddress()
  const open = address.choice('state', STATES) === undefined
  const underNodePath = address.get('node')
  const variables = { open, underNodePath, after: address.get('after') }
  const live = useLive(AlertsDocument, variables, { watch: ACTIVITIES, keep: true })
  return (
    <Page title="Alerts">
      <div className="filters">
        <Filter name="state" label="State" any="Open" choices={STATES} />
        <NodeFilter />
      </div>
      <Card>
        <Loaded live={live}>
          {({ alerts: { nodes, pageInfo } }) => (
            <>
              {nodes.length === 0 ? (
                <Empty
                  Icon={CircleCheck}
                  title={`No alert ${open ? 'is open' : 'has resolved'}${underNodePath ? ' in this node' : ''}`}
                >
                  <p>
                    One opens when an activity fails, is overdue, has no worker or is switched off by its failures. It
                    resolves by itself when that is over.
                  </p>
                </Empty>
              ) : (
                <ul className="messages" aria-label="Alerts">
                  {nodes.map((alert) => (
                    <Item key={alert.id} alert={alert} />
                  ))}
                </ul>
              )}
              <Pager pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  )
}
