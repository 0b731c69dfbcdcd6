import { type Backend, commonSettings } from '../driver/backend.js'
import type { DatabaseThread } from './database-thread.js'
import { ThreadSocket } from './thread-socket.js'

/** The backend of a database that runs in a thread of this process. */
export const threadBackend = (
  serverId: string,
  { reach, ready, close }: { reach: () => Promise<DatabaseThread> } & Pick<Backend, 'ready' | 'close'>,
): Backend => ({
  kind: 'embedded',
  ready,
  // Each is given, or pg would take it from the PG* variables.
  config: {
    host: 'embedded',
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    stream: () => new ThreadSocket(reach),
  },
  databaseName: 'postgres',
  poolSize: 1,
  behindPooler: false,
  settings: commonSettings(serverId),
  // A thread answers or ends, and no other server can be heard from.
  watch: () => {},
  listen: async () => {},
  close,
})
