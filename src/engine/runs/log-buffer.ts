import type { LogLine } from '../../db/entities/run.js'
import { LIMITS } from '../../model/limits.js'
import { storable } from '../../model/text.js'

const LONGEST_LINE = 64 * 1024

// A line costs a byte more than its text, so that empty ones count too.
export const sizeOf = (line: LogLine) => Buffer.byteLength(line.text) + 1

/** What a run has logged since the last write. However much that is, it holds little more than the log's cap. */
export class LogBuffer {
  /** All that was added, also the lines that later ones have pushed out. */
  bytes = 0
  private kept = 0
  private readonly all: LogLine[] = []

  add(at: number, text: string): void {
    for (let start = 0; start === 0 || start < text.length; start += LONGEST_LINE) {
      const line = { at, text: storable(text.slice(start, start + LONGEST_LINE), LONGEST_LINE) }
      const size = sizeOf(line)
      this.all.push(line)
      this.bytes += size
      this.kept += size
    }
    if (this.kept > 2 * LIMITS.logBytes) this.keepEnd()
  }

  get lines(): LogLine[] {
    this.keepEnd()
    return this.all
  }

  private keepEnd(): void {
    let dropped = 0
    while (this.kept - sizeOf(this.all[dropped]!) >= LIMITS.logBytes) this.kept -= sizeOf(this.all[dropped++]!)
    this.all.splice(0, dropped)
  }
}
