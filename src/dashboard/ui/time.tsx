import { now, useNow } from '../data/clock.js'
import { zoneNamed } from '../data/zones.js'
import { shownZone } from '../shell/preferences.js'
import { elapsedText, HOUR, MINUTE, SECOND, spanText } from './words.js'

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const DATE = { month: 'short', day: 'numeric' } as const
const STYLES = {
  year: { year: 'numeric' },
  minute: CLOCK,
  second: { ...CLOCK, second: '2-digit' },
  day: { weekday: 'short', ...DATE },
  dayAndMinute: { ...DATE, ...CLOCK },
  instant: { ...DATE, ...CLOCK, second: '2-digit' },
  instantAndYear: { year: 'numeric', ...DATE, ...CLOCK, second: '2-digit' },
  occurrence: { weekday: 'short', year: 'numeric', ...DATE, ...CLOCK, second: '2-digit' },
} satisfies Record<string, Intl.DateTimeFormatOptions>

// Making a format costs a hundred times as much as using one.
const formats = new Map<string, Intl.DateTimeFormat>()

export function timeText(at: string | number, style: keyof typeof STYLES, timeZone = shownZone()): string {
  if (!formats.has(style)) formats.set(style, new Intl.DateTimeFormat('en', { ...STYLES[style], timeZone: 'UTC' }))
  const instant = new Date(at).getTime()
  const { zone, abbreviationAt } = zoneNamed(timeZone)
  const text = formats.get(style)!.format(zone.wallAt(instant))
  // Where a zone has no abbreviation in use, IANA gives its offset, as "+04".
  return style === 'occurrence' ? `${text} ${abbreviationAt(instant).replace(/^[-+]/, 'UTC$&')}` : text
}

export const instantText = (at: string | number) =>
  timeText(at, timeText(at, 'year') === timeText(now(), 'year') ? 'instant' : 'instantAndYear')

export const Instant = ({ at }: { at: string }) => <time dateTime={at}>{instantText(at)}</time>

// What is past need not tick by the second.
const wholeUnits = (ms: number) => (ms < MINUTE ? ms : ms - (ms % MINUTE))

/** "in 4m 10s" or "2h ago", ticking. */
export function Relative({ at }: { at: string }) {
  const ahead = Date.parse(at) - useNow()
  const text =
    ahead > 0
      ? `in ${spanText(Math.ceil(ahead / SECOND) * SECOND)}`
      : ahead > -SECOND
        ? 'now'
        : `${spanText(-ahead < HOUR ? wholeUnits(-ahead) : -ahead)} ago`
  return (
    <time dateTime={at} title={instantText(at)}>
      {text}
    </time>
  )
}

const Ticking = ({ from }: { from: string }) => spanText(useNow() - Date.parse(from))

/** How long something took, or has taken so far. */
export function Elapsed({ from, to }: { from: string | null; to: string | null }) {
  if (!from) return '–'
  return to ? elapsedText(Date.parse(to) - Date.parse(from)) : <Ticking from={from} />
}
