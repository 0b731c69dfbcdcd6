import { expect, it } from 'vitest'
import { describeDuration, formatDuration, parseDuration } from '../../src/time/duration.js'
import { refusal } from './timing.js'

it.each([
  [0, 'PT0S', '0 seconds', ['0s', 'P0D']],
  [500, 'PT0.5S', '500 milliseconds', ['500ms', '500MS', 'PT0,5S']],
  [30_000, 'PT30S', '30 seconds', ['30s', ' 30 S\r\n', 'pt30s']],
  [300_000, 'PT5M', '5 minutes', ['5m', '5M', '5 min', 'P0Y0M0DT0H5M0S']],
  [5_400_000, 'PT1H30M', '1 hour 30 minutes', ['1h30m', '1h 30m', '1.5h']],
  [86_401_500, 'P1DT1.5S', '1 day 1.5 seconds', ['1d1s500ms']],
  [604_800_000, 'P7D', '7 days', ['7d', '1w', 'P1W']],
])('reads and writes %i ms', (ms, iso, words, spellings) => {
  for (const text of [iso, words, ...spellings]) expect(parseDuration(text), text).toBe(ms)
  expect([formatDuration(ms), describeDuration(ms)]).toEqual([iso, words])
})

it.each([
  ['', 'is not a duration'],
  ['P', 'is not a duration'],
  ['PT', 'is not a duration'],
  ['1,000s', 'is not a duration'],
  ['30', 'has no unit'],
  ['5x', 'unknown unit "x"'],
  ['1m1m', 'twice'],
  ['P1M', 'years or months'],
  ['1y', 'years or months'],
  ['-5s', 'negative'],
  ['-PT5S', 'negative'],
  ['36526d', '100 years'],
  ['0.1ms', 'shorter than a millisecond'],
])('refuses %j', (text, cause) => {
  expect(refusal(() => parseDuration(text)).message).toContain(cause)
})
