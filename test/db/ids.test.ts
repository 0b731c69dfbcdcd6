import { validate, version } from 'uuid'
import { expect, it } from 'vitest'
import { lowestIdAt, newId } from '../../src/db/ids.js'

const NOW = Date.parse('2030-01-07T00:00:00Z')
const isFrom = (at: number) => (id: string) => id >= lowestIdAt(at) && id < lowestIdAt(at + 1)

it("gives UUIDs of version 7 that rise, and carry the engine's time however many share it", () => {
  const ids = Array.from({ length: 10_000 }, () => newId(NOW))
  expect(ids.every((id) => validate(id) && version(id) === 7)).toBe(true)
  expect(ids.every((id, index) => index === 0 || id > ids[index - 1])).toBe(true)
  expect(ids.every(isFrom(NOW))).toBe(true)
  // Short ids and the sampling of traces read the end.
  expect(new Set(ids.map((id) => id.slice(-10))).size).toBeGreaterThan(9990)
})

it('goes on rising past a small step back, and past an id from a server that is a little ahead', () => {
  const first = newId(NOW + 1000)
  expect(newId(NOW) > first).toBe(true)
  const theirs = lowestIdAt(NOW + 5000).replaceAll('-0000', '-ffff')
  expect(newId(NOW + 1000, theirs) > theirs).toBe(true)
})

it('follows a clock that is set far back', () => {
  const later = newId(NOW + 3_600_000)
  expect(newId(NOW, later)).toSatisfy(isFrom(NOW))
})
