import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto'
import type { ConfigCache } from '../db/config-cache.js'
import { epochAt } from '../db/epochs.js'
import { invalid } from '../model/refusal.js'

const BLOCK = 16
const POSITION_BYTES = 6
const EPOCH_BYTES = 4

/** The log cannot be followed from a cursor without a gap. */
export class CursorExpired extends Error {
  constructor() {
    super(
      'The events after this cursor are no longer kept, or the database has lost some before it. Read the present state again, and subscribe after its eventCursor.',
    )
  }
}

export const foreignCursor = (field: string[]) =>
  invalid(field, "This is not a cursor of this database's events. Pass an event's cursor or an eventCursor, unchanged.")

/**
 * A cursor is a position of the log and its epoch as one AES block, so it tells nobody how many events others have had.
 * The block's other six bytes are zero, which is how a wrong cursor is known.
 */
export class Cursors {
  private readonly cipher
  private readonly decipher

  constructor(
    secret: string,
    private readonly configCache: Pick<ConfigCache, 'epochs'>,
  ) {
    const key = Buffer.from(hkdfSync('sha256', secret, '', 'event cursors', BLOCK))
    this.cipher = createCipheriv('aes-128-ecb', key, null).setAutoPadding(false)
    this.decipher = createDecipheriv('aes-128-ecb', key, null).setAutoPadding(false)
  }

  ofPosition(position: number): string {
    const block = Buffer.alloc(BLOCK)
    block.writeUIntBE(position, 0, POSITION_BYTES)
    block.writeUIntBE(epochAt(this.configCache.epochs, position) % 256 ** EPOCH_BYTES, POSITION_BYTES, EPOCH_BYTES)
    return this.cipher.update(block).toString('base64url')
  }

  /** The config cache must be fresh, or a cursor of a new epoch would pass for one of a lost epoch. */
  positionOf(cursor: string, field: string[]): number {
    const sealed = Buffer.from(cursor, 'base64url')
    if (sealed.length !== BLOCK || sealed.toString('base64url') !== cursor) throw foreignCursor(field)
    const block = this.decipher.update(sealed)
    if (block.subarray(POSITION_BYTES + EPOCH_BYTES).some((byte) => byte !== 0)) throw foreignCursor(field)
    const position = block.readUIntBE(0, POSITION_BYTES)
    if (this.ofPosition(position) !== cursor) throw new CursorExpired()
    return position
  }
}
