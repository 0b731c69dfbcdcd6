import { type DestinationStream, type Logger, pino } from 'pino'

/**
 * An error's own fields stay out of the log, and so do the parts of a database's message that quote a statement or a
 * value: both can hold what users sent.
 */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return { message: String(error) }
  const { code, severity } = error as { code?: string; severity?: string }
  const message = severity ? error.message.replace(/^.* - /s, '').replace(/: ".*/s, '') : error.message
  const frames = error.stack?.split('\n').filter((line) => line.startsWith('    at '))
  const cause = error.cause === undefined ? undefined : describeError(error.cause)
  return { type: error.name, code, message, stack: frames?.join('\n'), cause }
}

async function standardError(): Promise<DestinationStream> {
  // Spelled so, since the bundle has a constant in place of the usual spelling.
  const { NODE_ENV } = process.env
  if (!process.stderr.isTTY || NODE_ENV === 'production') return process.stderr
  const { build } = await import('pino-pretty')
  return build({ destination: process.stderr.fd, sync: true, ignore: 'pid,hostname' })
}

/** Writes to standard error: JSON lines, or text when a person is watching. */
export async function createLog(level: string, destination?: DestinationStream): Promise<Logger> {
  return pino(
    { level, serializers: { err: describeError }, timestamp: pino.stdTimeFunctions.isoTime },
    destination ?? (await standardError()),
  )
}
