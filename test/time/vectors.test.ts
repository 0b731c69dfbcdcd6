import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { at, cron, refusal, rrule, take } from './timing.js'

const vectors = (name) => JSON.parse(readFileSync(new URL(`../vectors/${name}.json`, import.meta.url), 'utf8'))

function expectVector(recurrence, vector) {
  const after = at(vector.after)
  const expected = vector.next.map(at)
  expect(take(recurrence, after, vector.count)).toEqual(expected)
  const through = expected.at(-1) ?? after
  expect(recurrence.count(after, through)).toBe(expected.length)
  expect(recurrence.latest(after, through, 3)).toEqual(expected.slice(-3))
}

describe('cron vectors', () => {
  it.each(vectors('cron'))('$cron in $timeZone after $after', (vector) => {
    expectVector(cron(vector.cron, { timeZone: vector.timeZone }), vector)
  })

  it.each(vectors('cron-invalid'))('refuses $cron: $why', (vector) => {
    expect(refusal(() => cron(vector.cron)).path).toEqual(['schedule', 'cron'])
  })
})

describe('RRULE vectors', () => {
  it.each(vectors('rrule'))('$rrule in $timeZone from $startAt', (vector) => {
    expectVector(rrule(vector.rrule, vector.startAt, { timeZone: vector.timeZone }), vector)
  })

  it.each(vectors('rrule-invalid'))('refuses $rrule: $why', (vector) => {
    const error = refusal(() => rrule(vector.rrule, vector.startAt, { timeZone: vector.timeZone }))
    expect(error.path).toEqual(['schedule', 'rrule'])
    expect(error.message.includes('never fires')).toBe(vector.group !== 'malformed')
  })
})
