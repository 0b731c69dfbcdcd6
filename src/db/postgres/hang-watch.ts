import type pg from 'pg'
import { connectAlone, type Connection } from '../driver/connection.js'

/** How long PostgreSQL may take to accept a connection, or be silent before it is asked what it is doing. */
export const PATIENCE_MS = 5000

interface Server {
  config: pg.ClientConfig
  /** The application name of this server's sessions. */
  name: string
  behindPooler: boolean
}

// Behind a pooler the session is unknown, so any slow statement of this server counts.
const AT_WORK = `
  select from pg_stat_activity
  where application_name = $1 and wait_event_type is distinct from 'Client'
    and coalesce(pid = $2, query_start < now() - interval '1 second')`

async function hasHung(connection: Connection, { config, name, behindPooler }: Server): Promise<boolean> {
  const { socket } = connection
  const heard = socket.bytesRead
  const stillSilent = () => connection.busy && socket.bytesRead === heard
  const session = [name, behindPooler ? null : connection.processID]
  let probe: Connection | undefined
  try {
    probe = await connectAlone(config, PATIENCE_MS)
    // Asked twice, so that a reply that was on its way at the first asking has arrived.
    for (let asked = 0; asked < 2; asked++) {
      if ((await probe.rows(AT_WORK, session)).length > 0 || !stillSilent()) return false
    }
    return true
  } catch {
    return stillSilent()
  } finally {
    probe?.hangUp()
  }
}

/**
 * Fails a connection whose query gets no reply. A fixed timeout would have to outlast the slowest migration or
 * lock wait; instead, after a short silence, a second connection asks whether PostgreSQL is still at work on it.
 */
export function watchForHang(connection: Connection, server: Server, onHang: () => void): void {
  const { socket } = connection
  const check = async () => {
    if (!connection.busy) return
    if (!(await hasHung(connection, server))) return void socket.setTimeout(PATIENCE_MS)
    onHang()
    connection.abandon(`no reply for ${PATIENCE_MS / 1000} s`)
  }
  socket.setTimeout(PATIENCE_MS).on('timeout', () => void check())
}
