import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import moment from 'moment-timezone'
import { describe, expect, it } from 'vitest'
import { canonicalZone, formatLocal, parseOffset, zoneNamed } from '../../src/time/zone.js'
import { ZONE_DATA, ZONE_DATA_VERSION } from '../../src/time/zone-data.js'
import { ZoneDatabase } from '../../src/time/zone-database.js'
import { DAY, MINUTE } from './oracle.js'
import { at, cron, iso, refusal } from './timing.js'

const NAMES = moment.tz.names()
const SYSTEM_DATA = '/usr/share/zoneinfo/tzdata.zi'
const systemData = existsSync(SYSTEM_DATA) ? readFileSync(SYSTEM_DATA, 'utf8') : ''

it.each([
  ['America/Vancouver', '2027-01-11T16:00Z'],
  ['Canada/Pacific', '2027-01-11T16:00Z'],
  ['America/Edmonton', '2027-01-11T15:00Z'],
  ['America/Inuvik', '2027-01-11T15:00Z'],
  ['America/Winnipeg', '2027-01-11T14:00Z'],
  ['Africa/Casablanca', '2027-01-11T09:00Z'],
  ['Africa/El_Aaiun', '2027-01-11T09:00Z'],
  ['America/Coyhaique', '2027-01-11T12:00Z'],
])('fires at 09:00 in %s by the rules of today, whatever those of Node are', (timeZone, instant) => {
  expect(iso(cron('0 9 * * *', { timeZone }).next(at('2027-01-11')))).toBe(instant)
})

describe.runIf(systemData.startsWith(`# version ${ZONE_DATA_VERSION}\n`))("the system's tzdata", () => {
  /** For each zone, its offset as the first year begins, and then each change as [instant, offset]. */
  function dump(names, from, to) {
    const text = execFileSync('zdump', ['-i', '-c', `${from},${to}`, ...names], { encoding: 'utf8' })
    const blocks = text.trim().split('\n\n')
    return blocks.map((block) => {
      const [title, ...rows] = block.split('\n')
      const eras = rows.map((row) => {
        const [date, time, written] = row.split('\t')
        const offset = parseOffset(written.padEnd(5, '0').replace(/\d\d(?=\d)/g, '$&:')) + 0
        return [at(`${date}T${time.length === 2 ? `${time}:00` : time}Z`) - offset, offset]
      })
      // A row may change only the abbreviation.
      const changes = eras.filter(([, offset], index) => index > 0 && offset !== eras[index - 1][1])
      return [title.slice(4, -1), eras[0][1], changes]
    })
  }

  function expectAgreement(names, from, to) {
    const ours = names.map((name) => {
      const zone = zoneNamed(name)
      const changes = zone.changes(Date.UTC(from, 0), Date.UTC(to, 0))
      return [name, zone.offsetAt(Date.UTC(from, 0)), changes.map(({ at, after }) => [at, after])]
    })
    expect(ours).toEqual(dump(names, from, to))
  }

  it('agrees on every zone over the next two years', () => {
    const named = systemData.matchAll(/^(?:Z|L \S+) (\S+)/gm)
    // Debian keeps the old names in a package of their own.
    const names = Array.from(named, ([, name]) => name).filter(
      (name) => name !== 'Factory' && existsSync(`/usr/share/zoneinfo/${name}`),
    )
    expect(names.length).toBeGreaterThan(400)
    const year = new Date().getUTCFullYear()
    expectAgreement(names, year, year + 3)
  })

  it.each([2498, 2898, 9996])('agrees after the last change that the data spells out, from %i', (year) => {
    const names = ['Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Gaza', 'America/Vancouver']
    expectAgreement(names, year, year + 3)
  })
})

it('keeps summer time after the last change that the data spells out', () => {
  const noons = ['2500-01-15', '2500-07-15', '9999-07-15'].map((date) => at(`${date}T12:00Z`))
  expect(noons.map((noon) => formatLocal(noon, 'Europe/Berlin').slice(11))).toEqual([
    '13:00:00+01:00',
    '14:00:00+02:00',
    '14:00:00+02:00',
  ])
})

it("reads each zone's whole history as Moment does", () => {
  const database = new ZoneDatabase(ZONE_DATA)
  const wrong = ZONE_DATA.zones.flatMap((packed) => {
    const { name, untils, offsets, abbrs } = moment.tz.unpack(packed)
    const { zone, abbreviationAt } = database.find(name)
    const isRight = (instant, era) =>
      zone.offsetAt(instant) === -Math.round(offsets[era] * MINUTE) && abbreviationAt(instant) === abbrs[era]
    const ends = untils.slice(0, -1)
    const isAllRight = ends.every((end, era) => isRight(end - 1, era) && isRight(end, era + 1))
    return isAllRight && isRight(at('1700-01-01'), 0) ? [] : [name]
  })
  expect(wrong).toEqual([])
})

// These two hold what the code assumes of the data, for whoever updates it.
it('has no zone that changes its clocks twice in four days', () => {
  const hasty = NAMES.filter((name) => {
    const { untils, offsets } = moment.tz.zone(name)
    const changes = untils.slice(0, -1).filter((_, era) => offsets[era] !== offsets[era + 1])
    return changes.some((change, index) => change - changes[index - 1] <= 4 * DAY)
  })
  expect(hasty).toEqual([])
})

it('has changes up to 2499, or none after 2099', () => {
  const lastYears = NAMES.map((name) => new Date(moment.tz.zone(name).untils.at(-2) ?? 0).getUTCFullYear())
  expect(new Set(lastYears.filter((year) => year > 2099))).toEqual(new Set([2499]))
})

it('takes every name in any letter case, and keeps it', () => {
  expect(NAMES.map((name) => canonicalZone(name.toUpperCase()))).toEqual(NAMES)
})

it.each([
  ['US/Pacific-New', '2027-07-01T16:00Z'],
  ['Canada/East-Saskatchewan', '2027-07-01T15:00Z'],
])('still fires in %s, which IANA has withdrawn', (timeZone, instant) => {
  expect(iso(cron('0 9 * * *', { timeZone }).next(at('2027-07-01')))).toBe(instant)
})

it.each(['Europe_Berlin', 'constructor', 'SystemV/EST5'])('refuses %j', (name) => {
  expect(refusal(() => canonicalZone(name)).path).toEqual(['timeZone'])
})
