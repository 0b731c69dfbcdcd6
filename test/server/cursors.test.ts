import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Cursors } from '../../src/events/cursors.js'

const cursors = new Cursors('one secret', { epochs: [] })
const seeded = { seed: 1, numRuns: 500 }

describe('cursors', () => {
  it('give their position back on any server of the database', () => {
    const elsewhere = new Cursors('one secret', { epochs: [] })
    const roundTrip = (position: number) => elsewhere.positionOf(cursors.ofPosition(position), []) === position
    fc.assert(fc.property(fc.integer({ min: 0, max: 2 ** 48 - 1 }), roundTrip), seeded)
  })

  it('do not show the order of positions', () => {
    const inOrder = Array.from({ length: 20 }, (_, position) => cursors.ofPosition(position))
    expect(inOrder.toSorted()).not.toEqual(inOrder)
    expect(new Set(inOrder.map((cursor) => cursor.slice(0, 4))).size).toBe(20)
  })

  it("refuse any other text and another database's cursor, and work on afterwards", () => {
    const refuses = (text: string) => {
      expect(() => cursors.positionOf(text, ['after'])).toThrow(/not a cursor/)
    }
    fc.assert(fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[\w-]{22}$/)), refuses), seeded)
    refuses(new Cursors('another secret', { epochs: [] }).ofPosition(5))
    expect(cursors.positionOf(cursors.ofPosition(5), [])).toBe(5)
  })
})
