import { WifiOff } from 'lucide-react'
import { useEffect, useSyncExternalStore } from 'react'
import type { PunctualError } from '../../client/index.js'
import { client, noticeRefusedToken, queries } from '../data/client.js'
import { opening } from '../data/live.js'
import { NotificationInvalidationDocument } from '../generated/operations.js'

const useConnection = () => useSyncExternalStore(client.onConnectionState, () => client.connectionState)

/** Views subscribe only between readings. This keeps the socket open throughout, so that its loss shows at once. */
async function holdSocket(signal: AbortSignal): Promise<void> {
  // Without a cursor the client asks for one, and holds back the page's first readings until it has it.
  for (let after = await opening.cursor; !signal.aborted; after = null) {
    try {
      const invalidation = client.subscribe(NotificationInvalidationDocument, {}, { after, signal })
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
  useEffect(() => {
    const left = new AbortController()
    void holdSocket(left.signal)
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
