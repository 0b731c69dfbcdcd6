// The rules of cron and RRULE, applied to one minute after another. It shares no code with src/time.

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** Days on which these zones changed their clocks in unusual ways, and two ordinary ones. */
export const CLOCK_CHANGES = [
  ['Australia/Lord_Howe', '2023-04-01'], // by half an hour
  ['Australia/Lord_Howe', '2023-09-30'],
  ['America/Santiago', '2023-04-02'], // at midnight
  ['America/Santiago', '2023-09-03'],
  ['Africa/Cairo', '2023-04-27'],
  ['Africa/Cairo', '2023-10-26'],
  ['Africa/Casablanca', '2023-03-19'], // around Ramadan
  ['Africa/Casablanca', '2023-04-23'],
  ['Pacific/Apia', '2011-12-30'], // a whole day left out
  ['Pacific/Apia', '2012-03-31'],
  ['Pacific/Kwajalein', '1969-09-30'], // 23 hours repeated
  ['America/St_Johns', '2010-11-07'], // back across midnight
  ['Antarctica/Troll', '2023-03-26'], // by two hours
  ['America/New_York', '2023-03-12'],
  ['America/New_York', '2023-11-05'],
]

const clocks = new Map()

/** Each real minute of the six days around a date, with what the zone's clock shows. */
export function minutesAround(timeZone, date) {
  const key = timeZone + date
  if (!clocks.has(key)) {
    const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' })
    const minutes = Array.from({ length: 6 * 1440 }, (_, index) => {
      const at = Date.parse(date) - 2.5 * DAY + index * MINUTE
      return { at, wall: Date.parse(`${format.format(at).replace(' ', 'T')}Z`) }
    })
    const firstPass = new Map(minutes.toReversed().map(({ at, wall }) => [wall, at]))
    const lastPass = new Map(minutes.map(({ at, wall }) => [wall, at]))
    clocks.set(
      key,
      minutes.map(({ at, wall }) => ({
        at,
        wall,
        isFirst: firstPass.get(wall) === at,
        isLast: lastPass.get(wall) === at,
      })),
    )
  }
  return clocks.get(key)
}

/** The instants at which the wall times that `matches` accepts fire. `gap` is SKIP, AT_END or SHIFT. */
export function fire(minutes, matches, gap, repeat) {
  const fired = new Set<number>()
  minutes.forEach(({ at, wall, isFirst, isLast }, index) => {
    if (matches(wall) && { FIRST: isFirst, SECOND: isLast, BOTH: true }[repeat]) fired.add(at)
    const expected = index === 0 ? wall : minutes[index - 1].wall + MINUTE
    for (let lost = expected; lost < wall && gap !== 'SKIP'; lost += MINUTE) {
      if (matches(lost)) fired.add(gap === 'AT_END' ? at : at + (lost - expected))
    }
  })
  return [...fired].sort((a, b) => a - b)
}

const weekOf = (wall, weekStart) => Math.floor((Math.floor(wall / DAY) + 4 - weekStart) / 7)
const monthLength = (date) => new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate()

const PERIODS = {
  MINUTELY: (wall) => Math.floor(wall / MINUTE),
  HOURLY: (wall) => Math.floor(wall / HOUR),
  DAILY: (wall) => Math.floor(wall / DAY),
  WEEKLY: weekOf,
  MONTHLY: (wall) => new Date(wall).getUTCFullYear() * 12 + new Date(wall).getUTCMonth(),
  YEARLY: (wall) => new Date(wall).getUTCFullYear(),
}

/** The wall times of an RRULE from `start` to `end`, found by trying each `step`. Needs `margin` to hold a period. */
export function expandRrule(rule, start, end, step = MINUTE, margin = 0) {
  const { FREQ, INTERVAL = 1, COUNT = Infinity, WKST = 1, BYSETPOS } = rule
  let { BYMINUTE, BYHOUR, BYDAY, BYMONTHDAY, BYMONTH } = rule
  const first = new Date(start)
  if (FREQ !== 'MINUTELY') BYMINUTE ??= [first.getUTCMinutes()]
  if (FREQ !== 'MINUTELY' && FREQ !== 'HOURLY') BYHOUR ??= [first.getUTCHours()]
  if (!BYDAY && !BYMONTHDAY) {
    if (FREQ === 'WEEKLY') BYDAY = [{ weekday: first.getUTCDay() }]
    if (FREQ === 'MONTHLY' || FREQ === 'YEARLY') BYMONTHDAY = [first.getUTCDate()]
    if (FREQ === 'YEARLY') BYMONTH ??= [first.getUTCMonth() + 1]
  }
  const periods = new Map<number, number[]>()
  const origin = PERIODS[FREQ](start, WKST)
  for (let wall = start - margin; wall < end + margin; wall += step) {
    const period = PERIODS[FREQ](wall, WKST)
    if ((period - origin) % INTERVAL !== 0) continue
    const date = new Date(wall)
    if (BYMINUTE?.includes(date.getUTCMinutes()) === false || BYHOUR?.includes(date.getUTCHours()) === false) continue
    if (BYMONTH?.includes(date.getUTCMonth() + 1) === false) continue
    const day = date.getUTCDate()
    const fromEnd = () => day - monthLength(date) - 1
    if (BYMONTHDAY && !BYMONTHDAY.includes(day) && !BYMONTHDAY.includes(fromEnd())) continue
    const isNth = (nth) => !nth || nth === Math.ceil(day / 7) || -nth === Math.ceil(-fromEnd() / 7)
    if (BYDAY && !BYDAY.some(({ weekday, nth }) => weekday === date.getUTCDay() && isNth(nth))) continue
    if (!periods.has(period)) periods.set(period, [])
    periods.get(period).push(wall)
  }
  return [...periods.values()]
    .flatMap((set) =>
      set.filter((_, index) => !BYSETPOS || BYSETPOS.includes(index + 1) || BYSETPOS.includes(index - set.length)),
    )
    .filter((wall) => wall >= start && wall < end)
    .slice(0, COUNT)
}

export function writeRrule(rule) {
  const code = (weekday) => ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA'][weekday]
  const written = {
    ...rule,
    BYDAY: rule.BYDAY?.map(({ weekday, nth }) => `${nth ?? ''}${code(weekday)}`),
    WKST: code(rule.WKST),
  }
  return Object.entries(written)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${value}`)
    .join(';')
}
