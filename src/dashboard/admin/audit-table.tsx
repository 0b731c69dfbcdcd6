import { ScrollText } from 'lucide-react'
import { ActivityLink } from '../activities/naming.js'
import { ACTIVITIES, useLive } from '../data/live.js'
import { AuditLogDocument } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Json } from '../ui/code.js'
import { Modal, openDialog } from '../ui/dialog.js'
import { Badge, Card, Empty, Loaded } from '../ui/page.js'
import { Lines, Pager, Table } from '../ui/table.js'
import { Instant, instantText } from '../ui/time.js'
import { inWords } from '../ui/words.js'

const showChanges = (operation: string, about: string, changes: unknown) =>
  openDialog(
    <Modal title={operation} about={about}>
      <div className="dialog-body">
        <Json value={changes} what="the changes" />
      </div>
    </Modal>,
  )

export function AuditTable({ activityId }: { activityId?: string }) {
  const variables = { activityId, after: useAddress().get('after') }
  const live = useLive(AuditLogDocument, variables, { watch: ACTIVITIES, pace: 2000, poll: 5000, keep: true })
  return (
    <Card>
      <Loaded live={live}>
        {({ auditLog: { nodes, pageInfo } }) => (
          <>
            <Table
              label="Audit entries"
              rows={nodes}
              keyOf={({ id }) => id}
              empty={
                <Empty Icon={ScrollText} title="No entries">
                  <p>Every change is recorded here, also one that was refused.</p>
                </Empty>
              }
              columns={[
                { title: 'When', kind: 'extra', cell: ({ at }) => <Instant at={at} /> },
                {
                  title: 'Operation',
                  kind: 'main',
                  cell: ({ operation, username, agentId, at }) => (
                    <>
                      <Lines below={agentId ? `by an agent of ${username}` : `by ${username}`}>
                        <code>{operation}</code>
                      </Lines>
                      <small className="narrow-only">{instantText(at)}</small>
                    </>
                  ),
                },
                !activityId && {
                  title: 'Activity',
                  kind: 'main extra',
                  cell: ({ activity }) =>
                    activity && (
                      <Lines>
                        <ActivityLink activity={activity} />
                      </Lines>
                    ),
                },
                {
                  title: 'Result',
                  cell: ({ refused }) =>
                    refused ? <Badge tone="bad">{inWords(refused)}</Badge> : <Badge tone="good">Done</Badge>,
                },
                {
                  title: 'Changes',
                  kind: 'end',
                  cell: ({ operation, username, at, changes }) =>
                    changes != null && (
                      <button
                        className="button plain"
                        onClick={() => showChanges(operation, `${username}, ${instantText(at)}`, changes)}
                      >
                        Details
                      </button>
                    ),
                },
              ]}
            />
            <Pager pageInfo={pageInfo} />
          </>
        )}
      </Loaded>
    </Card>
  )
}
