import { DAY, HOUR, MINUTE, SECOND } from './civil.js'
import { quote, TimeError } from './time-error.js'

const LONGEST = 36_525 * DAY
const FORMS = 'Write it like 500ms, 30s, 5m, 2h, 7d, 1h30m or PT30S.'

const UNITS = [
  { size: 7 * DAY, spelling: /^(w|weeks?)$/ },
  { size: DAY, spelling: /^(d|days?)$/ },
  { size: HOUR, spelling: /^(h|hrs?|hours?)$/ },
  { size: MINUTE, spelling: /^(m|mins?|minutes?)$/ },
  { size: SECOND, spelling: /^(s|secs?|seconds?)$/ },
  { size: 1, spelling: /^(ms|milliseconds?)$/ },
]
const AMOUNT = String.raw`\d+(?:[.,]\d+)?`
const ISO = new RegExp(`^p((?:${AMOUNT}[ymwd])*)(?:t((?:${AMOUNT}[hms])+))?$`)
const TERMS = /^(?:\d+(?:\.\d+)? ?[a-z]+ ?)+$/

/** Milliseconds. A day is 24 hours. The error's path is empty: only the caller knows the field. */
export function parseDuration(text: string): number {
  const refuse = (problem: string) => new TimeError(`${quote(text)} ${problem}`)
  const terms = toTerms(text.trim().toLowerCase().replace(/\s+/g, ' '))
  if (/^[-−]/.test(terms)) throw refuse('is negative, and a duration is a length of time. Leave out the sign.')
  if (/^[\d.]+$/.test(terms)) throw refuse(`has no unit. ${FORMS}`)
  if (terms.length > 200 || !TERMS.test(terms)) throw refuse(`is not a duration. ${FORMS}`)

  let total = 0
  const seen = new Set<number>()
  for (const [, amount, name = ''] of terms.matchAll(/([\d.]+) ?([a-z]+)/g)) {
    if (/^(y|yrs?|years?|mos?|months?)$/.test(name)) {
      if (Number(amount) === 0) continue
      throw refuse('counts years or months, whose length varies. Give days (30d), or use a cron or an RRULE.')
    }
    const unit = UNITS.find(({ spelling }) => spelling.test(name))
    if (!unit) throw refuse(`has the unknown unit ${quote(name)}. ${FORMS}`)
    if (seen.has(unit.size)) throw refuse(`gives the unit ${quote(name)} twice. Give each unit once.`)
    seen.add(unit.size)
    total += Number(amount) * unit.size
  }
  if (total > LONGEST) throw refuse('is longer than 100 years, which is the limit. Give a shorter duration.')
  if (total > 0 && total < 1) throw refuse('is shorter than a millisecond, the smallest step. Give 1ms or more.')
  return Math.round(total)
}

/** Rewrites ISO 8601, where an M before the T is months, in the short form. */
function toTerms(text: string): string {
  const iso = text.length <= 200 && ISO.exec(text)
  return iso ? `${iso[1]?.replaceAll('m', 'mo')}${iso[2] ?? ''}`.replaceAll(',', '.') : text
}

function split(ms: number) {
  return {
    day: Math.floor(ms / DAY),
    hour: Math.floor((ms % DAY) / HOUR),
    minute: Math.floor((ms % HOUR) / MINUTE),
    second: (ms % MINUTE) / SECOND,
  }
}

/** ISO 8601, such as PT1H30M or P7D. */
export function formatDuration(ms: number): string {
  if (ms === 0) return 'PT0S'
  const { day, hour, minute, second } = split(ms)
  const term = (amount: number, unit: string) => (amount ? `${amount}${unit}` : '')
  const time = term(hour, 'H') + term(minute, 'M') + term(second, 'S')
  return `P${term(day, 'D')}${time && `T${time}`}`
}

/** Words, such as "1 hour 30 minutes". */
export function describeDuration(ms: number): string {
  if (ms === 0) return '0 seconds'
  return Object.entries(ms < SECOND ? { millisecond: ms } : split(ms))
    .filter(([, amount]) => amount > 0)
    .map(([unit, amount]) => `${amount} ${unit}${amount === 1 ? '' : 's'}`)
    .join(' ')
}
