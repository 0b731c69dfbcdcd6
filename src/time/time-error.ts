/** A schedule, zone, duration or calendar that is refused. */
export class TimeError extends Error {
  override readonly name = 'TimeError'

  /** @param path The input field at fault; empty when only the caller knows it. */
  constructor(
    message: string,
    readonly path: string[] = [],
  ) {
    super(message)
  }
}

/** A user's text in quotes, cut so that a huge input makes no huge message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 79)}…` : text)
}

/** Runs `read`, and blames what it refuses on the field at `path`, with `prefix` before the message. */
export function blaming<T>(path: string[], read: () => T, prefix = ''): T {
  try {
    return read()
  } catch (error) {
    throw error instanceof TimeError ? new TimeError(prefix + error.message, path) : error
  }
}
