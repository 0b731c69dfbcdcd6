import { ScrollText } from 'lucide-react'
import { Link } from 'wouter'
import { ActivityLink } from '../activities/naming.js'
import { ACTIVITIES, useLive, USUAL_POLL } from '../data/live.js'
import { AuditLogDocument, type AuditRowFragment } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Json } from '../ui/code.js'
import { openDialog } from '../ui/dialog-stack.js'
import { Modal } from '../ui/dialog.js'
import { Filter, SearchBox } from '../ui/filters.js'
import { Badge, Card, Empty, Loaded } from '../ui/page.js'
import { Lines, Pager, Table } from '../ui/table.js'
import { Instant, instantText } from '../ui/time.js'
import { OPERATIONS, resultOf, titleOf } from './audit-words.js'

const RESULTS = { refused: 'Refused', accepted: 'Not refused' }

const showChanges = (entry: AuditRowFragment) =>
  openDialog(
    <Modal title={titleOf(entry)} about={`${entry.username}, ${instantText(entry.at)}`}>
      <div className="dialog-body">
        <Json value={entry.changes} what="the changes" />
      </div>
    </Modal>,
  )

function Subject({ entry: { activity, subject, operation, refused } }: { entry: AuditRowFragment }) {
  if (activity) return <ActivityLink activity={activity} />
  if (!subject) return operation.startsWith('setQuota') && !refused && 'Every member'
  return (
    <Link className="name" href={`/audit?subject=${encodeURIComponent(subject)}`}>
      {subject}
    </Link>
  )
}

function Result({ entry }: { entry: AuditRowFragment }) {
  const [tone, text] = resultOf(entry)
  return <Badge tone={tone}>{text}</Badge>
}

export function AuditTable({ activityId }: { activityId?: string }) {
  const address = useAddress()
  const result = address.choice('result', RESULTS)
  const narrowing = {
    subject: address.get('subject'),
    username: address.get('user'),
    operation: address.choice('operation', OPERATIONS),
    refused: result && result === 'refused',
  }
  const variables = { ...narrowing, activityId, after: address.get('after') }
  const live = useLive(AuditLogDocument, variables, { watch: ACTIVITIES, pace: 2000, poll: USUAL_POLL, keep: true })
  const empty = Object.values(narrowing).some((value) => value !== undefined) ? (
    <Empty Icon={ScrollText} title="No entry matches these filters">
      <p>A user, a code or a path has to be given in full.</p>
    </Empty>
  ) : (
    <Empty Icon={ScrollText} title="No entries">
      <p>Every change is recorded here, also one that was refused.</p>
    </Empty>
  )
  return (
    <>
      <div className="filters">
        {!activityId && <SearchBox name="subject" label="About this user, code or path" />}
        <SearchBox name="user" label="By this user" />
        <Filter name="operation" label="Operation" any="Any operation" choices={OPERATIONS} />
        <Filter name="result" label="Result" any="Any result" choices={RESULTS} />
      </div>
      <Card>
        <Loaded live={live}>
          {({ auditLog: { nodes, pageInfo } }) => (
            <>
              <Table
                label="Audit entries"
                rows={nodes}
                keyOf={({ id }) => id}
                empty={empty}
                columns={[
                  { title: 'When', kind: 'extra', cell: ({ at }) => <Instant at={at} /> },
                  {
                    title: 'Operation',
                    kind: 'main',
                    cell: (entry) => (
                      <>
                        <Lines below={`by ${entry.agentId ? 'an agent of ' : ''}${entry.username}`}>
                          {titleOf(entry)}
                        </Lines>
                        <div className="narrow-only">
                          <Lines below={instantText(entry.at)}>{!activityId && <Subject entry={entry} />}</Lines>
                          <Result entry={entry} />
                        </div>
                      </>
                    ),
                  },
                  !activityId && {
                    title: 'About',
                    kind: 'main extra',
                    cell: (entry) => (
                      <Lines>
                        <Subject entry={entry} />
                      </Lines>
                    ),
                  },
                  { title: 'Result', kind: 'extra', cell: (entry) => <Result entry={entry} /> },
                  {
                    title: 'Changes',
                    kind: 'end',
                    cell: (entry) =>
                      entry.changes != null && (
                        <button className="button plain" onClick={() => showChanges(entry)}>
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
    </>
  )
}
