import { WifiOff } from 'lucide-react'
import { useEffect, useSyncExternalStore } from 'react'
import { client, queries } from '../data/client.js'

const useConnection = () => useSyncExternalStore(client.onConnectionState, () => client.connectionState)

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
