import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { LRUCache } from 'lru-cache'
import type { Logger } from 'pino'
import type { ConfigCache } from '../db/config-cache.js'
import { CREDENTIAL_HEAD, type CredentialCache, type CredentialHead } from '../db/credential-cache.js'
import type { Database } from '../db/database.js'
import { EPOCH_IS_CURRENT } from '../db/epochs.js'

const CHANNEL = 'punctual'
/** What the SQL functions give as the sender. */
const CALLER = 'call'
const HINT_GAP = 10
/** While no other server has been heard, hints are only a precaution, and a stream of commits pays for each. */
const HINT_GAP_ALONE = 100
const SLOW_POLL = 1000
const FAST_POLL = 25

type Head = { position: number; version: number; isCurrent: boolean; call: number | null } & CredentialHead

/**
 * Tells this server that something was committed. NOTIFY is only a hint to read the counter row: a slow poll stands
 * behind it, and a fast one while the server cannot hear its own hints, as behind PgBouncer.
 */
export class Notifier extends EventEmitter<{
  /** `position` has risen. */
  logged: []
  /** `position` has gone back, because the database has lost the events after it. */
  rewound: []
  /** Another server has committed, or may have. */
  elsewhere: []
  /** An application's transaction has stored a call. */
  called: []
}> {
  /** The latest position of the log that this server knows of. */
  position = 0
  private readonly name = randomUUID()
  private hearsItself = false
  private readonly others = new LRUCache<string, true>({ max: 1000 })
  private hintTimer?: NodeJS.Timeout
  private hintWanted = false
  private pollTimer?: NodeJS.Timeout
  private reading?: Promise<void>
  private readAgain = false
  private stopped = false

  constructor(
    private readonly db: Database,
    private readonly configCache: ConfigCache,
    private readonly credentialCache: CredentialCache,
    private readonly log: Logger,
  ) {
    super()
    this.setMaxListeners(0)
    configCache.on('epoch', (lastShared) => this.rewind(lastShared))
  }

  async start(): Promise<void> {
    await this.db.listen(CHANNEL, (payload) => {
      const sender = payload.slice(0, payload.indexOf(' '))
      if (payload !== this.payloadOf(sender)) return
      if (sender === this.name) this.hearsItself = true
      else if (sender === CALLER) this.emit('called')
      else this.hear(sender)
    })
    await this.read(false)
    this.hint()
    this.poll()
  }

  async stop(): Promise<void> {
    this.stopped = true
    clearTimeout(this.pollTimer)
    clearTimeout(this.hintTimer)
    await this.reading
  }

  /** Called after each of this server's commits, with the positions that it appended. */
  committed(from: number, through: number, configVersion: number): void {
    const missedSome = from > this.position
    this.advance(through, configVersion)
    if (missedSome && this.db.kind === 'postgres') this.emit('elsewhere')
    this.hint()
  }

  /** The schedulers in the database's other schemas use the same channel. */
  private payloadOf(sender: string): string {
    return `${sender} ${this.db.schema}`
  }

  private hear(sender: string): void {
    // A newcomer learns in this way that it is not alone.
    if (!this.others.get(sender)) this.hint()
    this.others.set(sender, true)
    this.look(true)
  }

  private rewind(lastShared: number): void {
    if (lastShared >= this.position) return
    const lost = this.position - lastShared
    this.log.warn({ lost }, 'The database lacks commits that it had acknowledged, as after a failover or a restore')
    this.position = lastShared
    this.emit('rewound')
  }

  /** A reply from an earlier epoch may still be on its way. */
  private advance(position: number, configVersion: number): void {
    if (position <= this.position || configVersion < this.configCache.epochStart) return
    this.position = position
    this.emit('logged')
  }

  // Sent outside the transaction, because a NOTIFY inside one takes a lock that all commits share.
  private hint(): void {
    if (this.db.kind === 'embedded' || this.stopped) return
    this.hintWanted = this.hintTimer !== undefined
    if (this.hintWanted) return
    this.db.query('select pg_notify($1, $2)', [CHANNEL, this.payloadOf(this.name)]).catch(this.ignore)
    const gap = this.hearsItself && this.others.size === 0 ? HINT_GAP_ALONE : HINT_GAP
    this.hintTimer = setTimeout(() => {
      this.hintTimer = undefined
      if (this.hintWanted) this.hint()
    }, gap)
  }

  private poll(): void {
    if (this.stopped) return
    const fast = this.db.kind === 'postgres' && !this.hearsItself
    this.pollTimer = setTimeout(
      () => {
        this.look(false)
        this.poll()
      },
      fast ? FAST_POLL : SLOW_POLL,
    )
  }

  private look(hinted: boolean): void {
    if (this.stopped) return
    this.readAgain ||= hinted && this.reading !== undefined
    this.reading ??= this.read(hinted)
      .catch(this.ignore)
      .finally(() => {
        this.reading = undefined
        if (!this.readAgain) return
        this.readAgain = false
        this.look(true)
      })
  }

  private async read(hinted: boolean): Promise<void> {
    const [head] = await this.db.query<Head>({
      name: 'log-head',
      text: `select position, config_version as version, ${EPOCH_IS_CURRENT} as "isCurrent", ${CREDENTIAL_HEAD},
          (select min(id) from stored_call where refusal is null) as call
        from log_head`,
    })
    const { position, version, isCurrent, call } = head!
    this.credentialCache.apply(head!)
    const configChanged =
      (version !== this.configCache.version || !isCurrent) && (await this.configCache.refresh(this.db))
    const changed = hinted || configChanged || position > this.position
    this.advance(position, version)
    if (changed) this.emit('elsewhere')
    if (call !== null) this.emit('called')
  }

  private readonly ignore = (error: unknown) => this.log.debug({ err: error }, 'The next poll makes up for a lost hint')
}
