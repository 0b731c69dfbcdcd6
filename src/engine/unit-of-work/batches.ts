import { isDatabaseAway } from '../../db/errors.js'
import type { Runtime } from '../runtime.js'
import { transact } from './transact.js'
import type { UnitOfWork } from './unit-of-work.js'

const QUARANTINE = 60_000

/** What one try may take: the first `limit` rows that are not in `except`. */
export interface Batch {
  readonly limit: number
  readonly except: string[]
  /** Names the rows that it has taken, before anything is done to them. */
  pick(ids: string[]): void
}

/**
 * Keeps one bad row from holding up a queue. A batch that fails is tried again at half the size, until the row at
 * fault stands alone. That one is logged and left out for a minute, and the batches grow back.
 */
export class Batches {
  private limit: number
  private readonly quarantined = new Map<string, number>()

  constructor(
    private readonly runtime: Runtime,
    private readonly most: number,
    /** For the log, like "An activity could not be fired". */
    private readonly failure: string,
  ) {
    this.limit = most
  }

  get except(): string[] {
    const now = this.runtime.clock.now()
    for (const [id, until] of this.quarantined)
      if (until <= now || until > now + QUARANTINE) this.quarantined.delete(id)
    return [...this.quarantined.keys()]
  }

  async run<T>(work: (batch: Batch) => Promise<T>): Promise<T> {
    for (;;) {
      let picked: string[] = []
      try {
        const result = await work({ limit: this.limit, except: this.except, pick: (ids) => (picked = ids) })
        this.limit = Math.min(2 * this.limit, this.most)
        return result
      } catch (error) {
        if (picked.length === 0 || isDatabaseAway(error)) throw error
        this.limit = Math.ceil(Math.min(picked.length, this.limit) / 2)
        if (picked.length === 1) this.quarantine(picked[0]!, error)
      }
    }
  }

  /** As `run`, in a transaction. A batch is also halved when its definitions would take too much memory. */
  transact<T>(work: (uow: UnitOfWork, batch: Batch) => Promise<T>): Promise<T> {
    return this.run((batch) =>
      transact(this.runtime, {}, (uow) => {
        const pick = (ids: string[]) => {
          uow.maySplit = ids.length > 1
          batch.pick(ids)
        }
        return work(uow, { ...batch, pick })
      }),
    )
  }

  private quarantine(id: string, error: unknown): void {
    this.runtime.log.error({ err: error, id }, `${this.failure}, and is left out for a minute`)
    this.quarantined.set(id, this.runtime.clock.now() + QUARANTINE)
  }
}

export const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id)
