import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto'
import { invalid } from '../model/refusal.js'

const BLOCK = 16
const POSITION_BYTES = 6

/** The events that follow a cursor are no longer kept. */
export class CursorExpired extends Error {
  constructor() {
    super(
      'The events after this cursor are no longer kept. Read the present state again, and subscribe after its eventCursor.',
    )
  }
}

export const foreignCursor = (field: string[]) =>
  invalid(field, "This is not a cursor of this database's events. Pass an event's cursor or an eventCursor, unchanged.")

/**
 * A cursor is a position of the log as one AES block, so it tells nobody how many events others have had.
 * The block's other ten bytes are zero, which is how a wrong cursor is known.
 */
export class Cursors {
  private readonly cipher
  private readonly decipher

  constructor(secret: string) {
    const key = Buffer.from(hkdfSync('sha256', secret, '', 'event cursors', BLOCK))
    this.cipher = createCipheriv('aes-128-ecb', key, null).setAutoPadding(false)
    this.decipher = createDecipheriv('aes-128-ecb', key, null).setAutoPadding(false)
  }

  ofPosition(position: number): string {
    const block = Buffer.alloc(BLOCK)
    block.writeUIntBE(position, 0, POSITION_BYTES)
    return this.cipher.update(block).toString('base64url')
  }

  positionOf(cursor: string, field: string[]): number {
    const sealed = Buffer.from(cursor, 'base64url')
    if (sealed.length !== BLOCK) throw foreignCursor(field)
    const position = this.decipher.update(sealed).readUIntBE(0, POSITION_BYTES)
    if (this.ofPosition(position) !== cursor) throw foreignCursor(field)
    return position
  }
}
