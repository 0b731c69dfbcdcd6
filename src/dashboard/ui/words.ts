export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** TIMED_OUT as "Timed out". */
export const inWords = (name: string) => name[0] + name.slice(1).toLowerCase().replaceAll('_', ' ')

export const numberText = (count: number) => count.toLocaleString('en')

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${numberText(count)} ${count === 1 ? one : many}`

/** In its two largest units: "3h 20m". */
export function spanText(ms: number): string {
  const units = [
    [DAY, 'd'],
    [HOUR, 'h'],
    [MINUTE, 'm'],
    [SECOND, 's'],
  ] as const
  const place = units.findIndex(([size]) => ms >= size)
  if (place < 0) return '0s'
  const [size, unit] = units[place]!
  const smaller = units[place + 1]
  const rest = smaller && Math.floor((ms % size) / smaller[0])
  return `${Math.floor(ms / size)}${unit}${rest ? ` ${rest}${smaller[1]}` : ''}`
}

/** A measured time, where fractions of a second matter. */
export function elapsedText(ms: number): string {
  if (ms < SECOND) return `${Math.max(0, Math.round(ms))}ms`
  return ms < MINUTE ? `${Math.floor(ms / 100) / 10}s` : spanText(ms)
}

// The start of an id is its time, so the end tells apart those that were made together.
export const shortId = (id: string) => id.slice(-8)

/** /projects/web/environments/dev as "web / dev". */
export const shortPath = (path: string) =>
  path
    .split('/')
    .filter((_, index) => index > 0 && index % 2 === 0)
    .join(' / ')

export const iso = (at: number) => new Date(at).toISOString()
