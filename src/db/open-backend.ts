import type { Logger } from 'pino'
import type { Backend } from './driver/backend.js'
import { openEmbedded } from './embedded/embedded-backend.js'

export interface BackendOptions {
  /** PostgreSQL's URL. Without one, the embedded database in `dataDir` is used. */
  url?: string
  dataDir: string
  serverId: string
  log: Logger
}

export async function openBackend({ url, dataDir, serverId, log }: BackendOptions): Promise<Backend> {
  if (!url) return openEmbedded(dataDir, serverId, log)
  const { openPostgres } = await import('./postgres/postgres-backend.js')
  return openPostgres(url, serverId, log)
}
