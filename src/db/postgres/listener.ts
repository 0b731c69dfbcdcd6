import { EventEmitter } from 'node:events'
import pg from 'pg'
import type { Logger } from 'pino'
import { connectAlone, type Connection } from '../driver/connection.js'
import { reasonOf } from '../errors.js'
import { PATIENCE_MS } from './hang-watch.js'

const RECONNECT_MS = 500

/** One connection that listens on every channel, and is replaced when it fails or falls silent. */
export class Listener {
  private readonly channels = new Set<string>()
  private readonly messages = new EventEmitter<Record<string, [string]>>()
  private connection: Connection | undefined
  private turn = Promise.resolve()
  private timer: NodeJS.Timeout | undefined
  private failing = false
  private closed = false

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly log: Logger,
  ) {}

  /** Resolves once the channel is heard, or the first try has failed. */
  add(channel: string, onMessage: (payload: string) => void): Promise<void> {
    this.channels.add(channel)
    this.messages.on(`on ${channel}`, onMessage)
    return this.renew()
  }

  close(): void {
    this.closed = true
    clearTimeout(this.timer)
    this.connection?.hangUp()
  }

  private renew(): Promise<void> {
    return (this.turn = this.turn.then(() => this.listenToAll()))
  }

  private renewIn(delayMs: number): void {
    clearTimeout(this.timer)
    if (!this.closed) this.timer = setTimeout(() => void this.renew(), delayMs).unref()
  }

  /** Listening again changes nothing, so it is also the ping that shows the connection to be alive. */
  private async listenToAll(): Promise<void> {
    if (this.closed) return
    try {
      if (!this.connection || this.connection.failure) this.connection = await this.connect()
      if (this.closed) return this.connection.hangUp()
      await this.connection.rows([...this.channels].map((name) => `listen ${pg.escapeIdentifier(name)}`).join(';'))
      this.failing = false
      this.renewIn(PATIENCE_MS)
    } catch (error) {
      if (!this.failing && !this.closed) this.log.warn(`Cannot hear other servers, and retrying: ${reasonOf(error)}`)
      this.failing = true
      this.renewIn(RECONNECT_MS)
    }
  }

  private async connect(): Promise<Connection> {
    const connection = await connectAlone(this.config, PATIENCE_MS)
    connection.on('notification', ({ channel, payload }) => this.messages.emit(`on ${channel}`, payload ?? ''))
    connection.once('end', () => this.renewIn(RECONNECT_MS))
    return connection
  }
}
