const MOST_NAMED = 20

/** What the reader of an iCalendar file passes over, for the warnings of whoever saves it. */
export class LeftOut {
  private readonly named: string[] = []
  private more = 0

  add(line: number, message: string): void {
    if (this.named.length < MOST_NAMED) this.named.push(`Line ${line}: ${message}`)
    else this.more += 1
  }

  warnings(): string[] {
    return this.more > 0 ? [...this.named, `${this.more} more such parts were left out.`] : this.named
  }
}
