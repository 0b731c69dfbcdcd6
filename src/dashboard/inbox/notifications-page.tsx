import { Bell } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Link } from 'wouter'
import { useCaller } from '../data/caller.js'
import { useLive } from '../data/live.js'
import { NotificationsDocument } from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Badge, Card, Empty, Loaded, Page } from '../ui/page.js'
import { Pager } from '../ui/table.js'
import { Relative } from '../ui/time.js'
import { lastSeen, markSeen, textOfNotification } from './waiting.js'

export default function NotificationsPage() {
  const { username } = useCaller()
  const live = useLive(
    NotificationsDocument,
    { after: useAddress().get('after') },
    { watch: { notifications: true }, keep: true },
  )
  const [seenBefore] = useState(lastSeen(username))
  const newest = live.data?.notifications.nodes[0]?.id ?? ''
  useEffect(() => markSeen(username, newest), [username, newest])

  return (
    <Page title="Notifications">
      <Card>
        <Loaded live={live}>
          {({ notifications: { nodes, pageInfo } }) =>
            nodes.length === 0 ? (
              <Empty Icon={Bell} title="No notifications">
                <p>
                  You hear here when one of your activities fails or is paused, and from activities that send a
                  notification.
                </p>
              </Empty>
            ) : (
              <>
                <ul className="messages">
                  {nodes
                    .map((node) => ({ ...node, message: textOfNotification(node) }))
                    .map(({ id, title, message, url, createdAt, run }) => (
                      <li key={id}>
                        <div className="row">
                          <strong>{title}</strong>
                          {id > seenBefore && <Badge tone="busy">New</Badge>}
                          <small className="last">
                            <Relative at={createdAt} />
                          </small>
                        </div>
                        {message && <p className="muted">{message}</p>}
                        <div className="row">
                          {run && <Link href={`/runs/${run.id}`}>View the run</Link>}
                          {url && (
                            <a href={url} target="_blank" rel="noreferrer">
                              {url}
                            </a>
                          )}
                        </div>
                      </li>
                    ))}
                </ul>
                <Pager pageInfo={pageInfo} />
              </>
            )
          }
        </Loaded>
      </Card>
    </Page>
  )
}
