// Not readline, which reads far ahead of a slow consumer, breaks lines at U+2028, and holds a line whole.

/** What a batch of rows may hold before it takes no further row. */
export const LINE_BYTES = 2 ** 21

const [NEWLINE, QUOTE, BACKSLASH, OPEN, CLOSE] = Buffer.from('\n"\\[]')
/** A row is the only list within a list. */
const ROW_DEPTH = 2

/**
 * The lines of a backup. Version 0.1.0 wrote lines of hundreds of megabytes, so a long `{…,"rows":[[…],[…]]}` is cut
 * between its rows into several lines of that same form.
 */
export async function* dumpLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string, void> {
  let parts: Buffer[] = []
  let held = 0
  /** The line's text before its first row. */
  let head: string | undefined
  let depth = 0
  let inString = false
  let escaped = false

  for await (const chunk of chunks) {
    let from = 0
    const takeUpTo = (end: number) => {
      const text = Buffer.concat([...parts, chunk.subarray(from, end)]).toString()
      parts = []
      held = 0
      from = end
      return text
    }
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]
      if (escaped) escaped = false
      else if (byte === QUOTE) inString = !inString
      else if (inString) escaped = byte === BACKSLASH
      else if (byte === CLOSE) depth--
      else if (byte === OPEN && ++depth === ROW_DEPTH) {
        if (head === undefined) head = takeUpTo(at)
        else if (held + at - from >= LINE_BYTES) yield `${head}${takeUpTo(at).slice(0, -','.length)}]}`
      } else if (byte === NEWLINE) {
        yield (head ?? '') + takeUpTo(at + 1)
        head = undefined
      }
    }
    parts.push(chunk.subarray(from))
    held += chunk.length - from
  }
  if (held > 0) yield (head ?? '') + Buffer.concat(parts).toString()
}
