import type { Logger } from 'pino'

/** What has been opened, to be closed in reverse. */
export class Opened {
  private readonly closers: (() => unknown)[] = []
  private closed?: Promise<void>

  constructor(private readonly log: Logger) {}

  add(close: () => unknown): void {
    this.closers.unshift(close)
  }

  readonly close = () => (this.closed ??= this.closeEach())

  private async closeEach(): Promise<void> {
    for (const close of this.closers) {
      try {
        await close()
      } catch (error) {
        this.log.error({ err: error }, 'A part of the server did not stop cleanly')
      }
    }
  }
}
