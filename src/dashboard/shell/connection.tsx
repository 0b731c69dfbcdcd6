import { WifiOff } from 'lucide-react'
import { useEffect, useSyncExternalStore } from 'react'
import type { PunctualError } from '../../client/index.js'
import { useCaller } from '../data/caller.js'
import { client, noticeRefusedToken, queries } from '../data/client.js'
import { opening } from '../data/live.js'
import { ActivityInvalidationDocument, NotificationInvalidationDocument } from '../generated/operations.js'

const useConnection = () => useSyncExternalStore(client.onConnectionState, () => client.connectionState)

/** A workflow's activity has no action. */
const NO_ACTIVITY = { activityType: 'WORKFLOW', action: 'any' } as const

/** Views subscribe only between readings. This keeps the socket open throughout, so that its loss shows at once. */
async function holdSocket(hasNotifications: boolean, signal: AbortSignal): Promise<void> {
  // Without a cursor the client asks for one, and holds back the page's first readings until it has it.
  for (let after = await opening.cursor; !signal.aborted; after = null) {
    try {
      const invalidation = hasNotifications
        ? client.subscribe(NotificationInvalidationDocument, {}, { after, signal })
        : client.subscribe(ActivityInvalidationDocument, { filter: NO_ACTIVITY }, { after, signal })
      while (!(await invalidation.next()).done);
    } catch (error) {
      if ((error as PunctualError).code !== 'CURSOR_EXPIRED') return noticeRefusedToken(error)
    }
  }
}

export function ConnectionDot() {
  const state = useConnection()
  const [tone, text] =
    state === 'connected' ? ['good', 'Live'] : state === 'reconnecting' ? ['bad', 'Offline'] : ['quiet', 'Connecting']
  return (
    <span className={`connection ${tone}`}>
      <span className="dot" /> {text}
    </span>
  )
}

export function ConnectionBanner() {
  const lost = useConnection() === 'reconnecting'
  const { may } = useCaller()
  useEffect(() => {
    const left = new AbortController()
    void holdSocket(may('notificationReceived'), left.signal)
    return () => left.abort()
  }, [])
  // Views that have no events to catch up on are read again.
  useEffect(() => (lost ? () => void queries.invalidateQueries() : undefined), [lost])
  return (
    <div role="status" className="banner-place">
      {lost && (
        <p className="banner">
          <WifiOff /> The connection is lost. This page will catch up by itself when the server is back.
        </p>
      )}
    </div>
  )
}
