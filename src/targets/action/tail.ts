/** The end of a text that arrives in pieces, in bounded memory and linear time. */
export class Tail {
  private pieces: string[] = []
  private length = 0

  constructor(private readonly limit: number) {}

  add(piece: string): void {
    this.pieces.push(piece)
    this.length += piece.length
    if (this.length > 2 * this.limit) this.add(this.take())
  }

  /** Returns the last `limit` characters, and starts afresh. */
  take(): string {
    const text = this.pieces.join('').slice(-this.limit)
    this.pieces = []
    this.length = 0
    return text
  }
}
