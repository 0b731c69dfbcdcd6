import { Stamp } from 'lucide-react'
import { Link } from 'wouter'
import { nameOf } from '../activities/naming.js'
import { useLive } from '../data/live.js'
import { ApprovalsDocument } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Card, Empty, Loaded, Page } from '../ui/page.js'
import { Pager } from '../ui/table.js'
import { Relative } from '../ui/time.js'
import { ApprovalButtons } from './approval-buttons.js'
import { ASKED } from './waiting.js'

export default function ApprovalsPage() {
  const live = useLive(ApprovalsDocument, { after: useAddress().get('after') }, { ...ASKED, keep: true })
  return (
    <Page title="Approvals">
      <Card>
        <Loaded live={live}>
          {({ approvals: { nodes, pageInfo } }) => (
            <>
              {nodes.length === 0 ? (
                <Empty Icon={Stamp} title="Nothing waits for your approval">
                  <p>When a workflow has a step that asks one of your groups, its question appears here.</p>
                </Empty>
              ) : (
                <ul className="messages" aria-label="Approvals">
                  {nodes.map(({ run, requestedAt, expiresAt, ...approval }) => (
                    <li key={approval.id}>
                      <div className="row">
                        <div className="stack">
                          <p>
                            <strong>{approval.title}</strong>
                          </p>
                          <small>
                            Asked <Relative at={requestedAt} />, and times out <Relative at={expiresAt} />
                          </small>
                          {run && <Link href={`/runs/${(run.parent ?? run).id}`}>Run of {nameOf(run.activity)}</Link>}
                        </div>
                        <ApprovalButtons approval={approval} />
                      </div>
                    </li>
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
