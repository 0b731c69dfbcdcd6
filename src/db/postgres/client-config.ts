import type pg from 'pg'
import { Connection } from '../driver/connection.js'
import { reasonOf } from '../errors.js'
import { PATIENCE_MS } from './hang-watch.js'

const SYSTEM_AUTHORITIES = /(?<=[?&])sslrootcert=system(?=&|$)/

/** The URL as pg should read it. */
function forPg(url: string): string {
  // pg would never learn that a round trip has ended, and would drop its connection when this timer ran out.
  const untimed = url.replace(/(?<=[?&])query_timeout=[^&]*/g, '')
  // libpq's word for the usual authorities, which it trusts only with the host checked. pg would look for such a file.
  if (SYSTEM_AUTHORITIES.test(url)) return `${untimed.replace(SYSTEM_AUTHORITIES, '')}&sslmode=verify-full`
  if (/[?&]uselibpqcompat=true/.test(url)) return untimed
  // pg reads these modes as verify-full anyway, and then prints a long warning among the log's lines.
  return untimed.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, 'verify-full')
}

export function clientConfigOf(url: string, applicationName: string): pg.ClientConfig {
  return {
    connectionString: forPg(url.trim()),
    application_name: applicationName,
    connectionTimeoutMillis: PATIENCE_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  }
}

/** The host and port, for messages. Throws if the URL cannot be read. */
export function addressOf(config: pg.ClientConfig): string {
  const form = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters in the password percent-encoded'
  const malformed = `DATABASE_URL is not a PostgreSQL URL. Write it as ${form}.`
  if (!/^postgres(ql)?:\/\//i.test(config.connectionString ?? '')) throw new Error(malformed)
  try {
    const { host, port } = new Connection(config)
    return `${host}:${port}`
  } catch (cause) {
    // Only a certificate file's error is passed on: the others may quote the URL.
    const unreadable = cause instanceof Error && 'path' in cause
    // eslint-disable-next-line preserve-caught-error
    throw new Error(unreadable ? `DATABASE_URL names a file that cannot be read: ${reasonOf(cause)}` : malformed)
  }
}
