import type pg from 'pg'
import type { Connection } from './connection.js'

/** What differs between the embedded database and a PostgreSQL server. */
export interface Backend {
  readonly kind: 'embedded' | 'postgres'
  /** For one that is still starting. If that fails, it has closed itself. */
  readonly ready?: Promise<void>
  readonly config: pg.ClientConfig
  readonly databaseName: string
  readonly poolSize: number
  /** Whether a pooler may give each transaction another session, which keeps no settings or prepared statements. */
  readonly behindPooler: boolean
  /** The settings that every statement runs under. */
  readonly settings: Record<string, string>
  /** Calls `onHang` if the connection stops answering. */
  watch(connection: Connection, onHang: () => void): void
  listen(channel: string, onMessage: (payload: string) => void): Promise<void>
  close(): Promise<void>
}

/** The name by which a server's transactions are found in pg_stat_activity. */
export function applicationName(serverId: string): string {
  return `punctual:${serverId}`
}

export function commonSettings(serverId: string): Record<string, string> {
  // Compiling a plan takes longer than any statement here.
  return {
    application_name: applicationName(serverId),
    jit: 'off',
    timezone: 'UTC',
    datestyle: 'ISO, MDY',
    default_transaction_isolation: 'read committed',
  }
}
