// All that commands print goes through here, so that users' text can't move the cursor, recolour or reorder a line.
import stringWidth from 'fast-string-width'

export interface Output {
  json?: boolean
}

/** Controls but for the tab and the line feed, the byte-order mark, and the marks that break a line or turn its direction. */
export const UNSAFE = /[^\P{Cc}\t\n]|[\u2028\u2029\uFEFF\p{Bidi_Control}]/gu

/** Writes them as \uXXXX, which JSON and YAML read back as they were. */
export const escaped = (text: string) =>
  text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)

export const oneLine = (text: string) => escaped(text.replace(/\r?\n|\t/g, ' '))

let showsProgress = false

function write(stream: NodeJS.WriteStream, text: string): void {
  if (showsProgress) process.stderr.write('\r\x1b[K')
  showsProgress = false
  stream.write(`${escaped(text)}\n`)
}

/** The command's result, on standard output. */
export const print = (text: string) => write(process.stdout, text)

/** A word beside the result, on standard error. */
export const note = (text: string) => write(process.stderr, text)

export const printResult = ({ json }: Output, value: unknown, forPeople: () => string) =>
  print(json ? JSON.stringify(value, null, 2) : forPeople())

/** One of a stream of results. As JSON, each has a line. */
export const printEvent = ({ json }: Output, value: unknown, forPeople: () => string) =>
  print(json ? JSON.stringify(value) : forPeople())

type Cell = string | number | null | undefined

/** A column whose cells are all empty is left out. */
export function table<Row>(rows: Row[], columns: Record<string, (row: Row) => Cell>): string {
  const filled = Object.entries(columns)
    .map(([title, cellOf]) => [title, ...rows.map((row) => oneLine(String(cellOf(row) ?? '')))])
    .filter((cells) => cells.slice(1).some(Boolean))
    .map((cells) => {
      const widths = cells.map((cell) => stringWidth(cell))
      const widest = widths.reduce((a, b) => Math.max(a, b))
      return cells.map((cell, index) => cell + ' '.repeat(widest - widths[index]!))
    })
  return (filled[0] ?? [])
    .map((_, line) =>
      filled
        .map((cells) => cells[line])
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? one : many}`

const PROGRESS_GAP = process.stderr.isTTY ? 100 : 5000
let progressAt = process.stderr.isTTY ? -Infinity : performance.now()

/** Says how far long work is: in place on a terminal, and elsewhere as a line every few seconds. */
export function progress(text: string): void {
  if (performance.now() - progressAt < PROGRESS_GAP) return
  progressAt = performance.now()
  if (!process.stderr.isTTY) return note(text)
  process.stderr.write(`\r\x1b[K${oneLine(text).slice(0, (process.stderr.columns || 80) - 1)}`)
  showsProgress = true
}
