import fc from 'fast-check'
import { afterEach, expect, it, vi } from 'vitest'
import { canonicalZone, formatLocal } from '../../src/time/zone.js'
import { at, cron, iso, refusal } from './timing.js'

afterEach(() => vi.unstubAllEnvs())

it('gives each name its letter case, and never another name', () => {
  const aliases = [
    'Asia/Kolkata',
    'Europe/Kyiv',
    'Asia/Ho_Chi_Minh',
    'US/Eastern',
    'UTC',
    'Etc/UTC',
    'Etc/GMT+5',
    'EST5EDT',
    'NZ-CHAT',
  ]
  for (const name of [...aliases, ...Intl.supportedValuesOf('timeZone')]) {
    expect([canonicalZone(name.toLowerCase()), canonicalZone(` ${name.toUpperCase()} `)]).toEqual([name, name])
  }
})

it.each(['', 'Mars/Olympus', '+05:30', 'BST', 'IST', 'Pacific Standard Time'])('refuses %j', (name) => {
  expect(refusal(() => canonicalZone(name)).path).toEqual(['timeZone'])
})

it('suggests the zone of a city', () => {
  expect(refusal(() => canonicalZone('new york')).message).toContain('Did you mean "America/New_York"?')
})

it.each([
  ['2027-03-14T06:59:59.999Z', 'America/New_York', '2027-03-14T01:59:59.999-05:00'],
  ['2027-03-14T07:00:00Z', 'America/New_York', '2027-03-14T03:00:00-04:00'],
  ['2027-01-01T00:00:00Z', 'Asia/Kathmandu', '2027-01-01T05:45:00+05:45'],
  ['2027-01-01T00:00:00Z', 'UTC', '2027-01-01T00:00:00+00:00'],
  ['1850-01-01T12:00:00Z', 'America/New_York', '1850-01-01T07:04:00-04:56'],
])('writes %s in %s', (instant, zone, local) => {
  expect(formatLocal(at(instant), zone)).toBe(local)
})

it('writes any instant as Date does', () => {
  const seconds = fc.integer({ min: at('0001-01-01') / 1000, max: at('9999-12-31') / 1000 })
  const property = fc.property(seconds, fc.constantFrom(0, 0, 7), (second, milliseconds) => {
    const date = new Date(second * 1000 + milliseconds)
    expect(formatLocal(+date, 'UTC')).toBe(date.toISOString().replace(/(\.000)?Z/, '+00:00'))
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

it("takes no notice of the process's own zone", () => {
  vi.stubEnv('TZ', 'Pacific/Chatham')
  expect(new Date(2027, 0, 1).getTimezoneOffset()).toBe(-825)
  expect(iso(cron('30 2 L * *', { timeZone: 'Europe/Paris' }).next(at('2027-10-01')))).toBe('2027-10-31T00:30Z')
})
