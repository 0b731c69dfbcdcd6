/** A run keeps the last 1 MiB of its log, so nothing before that is worth sending. */
const MOST_CHARACTERS = 2 ** 20

/** What a handler has logged since the last heartbeat. */
export class UnsentLog {
  lines: string[] = []
  private characters = 0

  add(line: string): void {
    const kept = line.slice(1 - MOST_CHARACTERS)
    this.lines.push(kept)
    this.characters += kept.length + 1
    if (this.characters > 2 * MOST_CHARACTERS) this.keepEnd()
  }

  take(): string[] {
    this.keepEnd()
    this.characters = 0
    return this.lines.splice(0)
  }

  private keepEnd(): void {
    let dropped = 0
    while (this.characters > MOST_CHARACTERS) this.characters -= this.lines[dropped++]!.length + 1
    this.lines.splice(0, dropped)
  }
}
