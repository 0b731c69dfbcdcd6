import { Credentials } from '../access/credentials.js'
import type { Engine, Runtime } from '../engine/index.js'
import type { Cursors } from '../events/cursors.js'
import type { LogReader } from '../events/log-reader.js'
import type { StoredCalls } from './calls/stored-calls.js'

/** What a service works with. Each takes this and a `Caller`. */
export interface App extends Runtime {
  engine: Engine
  cursors: Cursors
  reader: LogReader
  storedCalls: StoredCalls
  /** This database's secret, for keys that all its servers must share. */
  secret: string
}

/** For a request that has no transaction. */
export const credentialsOf = ({ credentialCache, db }: Runtime) => new Credentials(credentialCache, db)
