import pg from 'pg'

const parseAnyTimestamp = pg.types.getTypeParser(pg.types.builtins.TIMESTAMPTZ) as (text: string) => Date | number

const twoDigits = (text: string, at: number) => (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48

/** Reads a timestamptz as PostgreSQL prints it, in any session zone, as whole epoch milliseconds. */
export function parseTimestamp(text: string): number {
  // Nearly every value is `2027-01-03 16:02:40.123+00`, and a batch holds tens of thousands of them.
  if (!text.endsWith('+00') || text[4] !== '-' || text[0] === '0') return Number(parseAnyTimestamp(text))
  const zoneAt = text.length - 3
  let milliseconds = 0
  for (let at = 20; at < 23; at++) milliseconds = milliseconds * 10 + (at < zoneAt ? text.charCodeAt(at) - 48 : 0)
  return Date.UTC(
    twoDigits(text, 0) * 100 + twoDigits(text, 2),
    twoDigits(text, 5) - 1,
    twoDigits(text, 8),
    twoDigits(text, 11),
    twoDigits(text, 14),
    twoDigits(text, 17),
    milliseconds,
  )
}

/** Writes epoch milliseconds as text that PostgreSQL reads as a timestamptz. */
export function formatTimestamp(instant: number): string {
  const date = new Date(instant)
  const iso = date.toISOString()
  const year = date.getUTCFullYear()
  if (year >= 1 && year <= 9999) return iso
  // PostgreSQL knows neither ISO's signed years nor a year 0.
  const afterYear = iso.slice(-20)
  return year > 0 ? `${year}${afterYear}` : `${String(1 - year).padStart(4, '0')}${afterYear} BC`
}
