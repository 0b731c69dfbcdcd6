import { createHash, randomBytes } from 'node:crypto'
import type { Logger } from 'pino'
import type { Run } from '../db/entities/run.js'
import type { Ledger } from './ledger.js'
import type { SpanExporter, SpanRecord } from './span-exporter.js'

const spanIdOf = (name: string) => createHash('sha256').update(name).digest('hex').slice(0, 16)
const traceparent = (traceId: string, spanId: string) => `00-${traceId}-${spanId}-01`
const partsOf = (text: string) => ({ traceId: text.slice(3, 35), spanId: text.slice(36, 52) })

/**
 * One trace for each firing, with a span for each run and attempt. A run may move between servers, so no span is held
 * open: its ids follow from the run, and whoever commits its end exports it. The SDK is loaded at the first one.
 */
export class Tracing {
  private exporter?: Promise<SpanExporter>

  constructor(private readonly log: Logger) {}

  newTrace(runId: string): string {
    return traceparent(randomBytes(16).toString('hex'), spanIdOf(runId))
  }

  newSpan(parent: string, runId: string): string {
    return traceparent(partsOf(parent).traceId, spanIdOf(runId))
  }

  ofAttempt(run: Run, number: number): string | null {
    return run.traceparent && this.newSpan(run.traceparent, `${run.id} ${number}`)
  }

  /** Exports the attempts and the runs that the ledger ended. */
  committed(ledger: Ledger): void {
    const spans: SpanRecord[] = []
    for (const { row, saved } of ledger.written.runs) {
      if (row.traceparent === null) continue
      const { traceId, spanId } = partsOf(row.traceparent)
      const attributes = { 'punctual.activity.id': row.activityId, 'punctual.run.id': row.id }
      const attemptSpan = (number: number, start: number, end: number, error: string | undefined) => {
        const ids = { traceId, spanId: spanIdOf(`${row.id} ${number}`), parentId: spanId }
        spans.push({
          ...ids,
          name: 'attempt',
          start,
          end,
          error,
          attributes: { ...attributes, 'punctual.attempt': number },
        })
      }
      for (const past of ledger.written.attempts) {
        if (past.runId === row.id) attemptSpan(past.number, past.startedAt, past.finishedAt, past.error.type)
      }
      if (row.finishedAt === null || saved?.finishedAt != null) continue
      // Only an error's type: its message may hold users' text.
      const error = row.status === 'FAILED' || row.status === 'TIMED_OUT' ? (row.error?.type ?? row.status) : undefined
      if (row.attemptStartedAt !== null && row.lane !== null)
        attemptSpan(row.attempt, row.attemptStartedAt, row.finishedAt, error)
      spans.push({
        traceId,
        spanId,
        parentId: row.parentId && spanIdOf(row.parentId),
        name: row.stepId === null ? 'run' : `step ${row.stepId}`,
        start: row.firedAt,
        end: row.finishedAt,
        error,
        attributes: {
          ...attributes,
          'punctual.run.cause': row.cause,
          'punctual.run.status': row.status,
          'punctual.node': row.nodePath,
        },
      })
    }
    if (spans.length === 0) return
    this.exporter ??= import('./span-exporter.js').then(({ SpanExporter }) => new SpanExporter())
    this.exporter.then((exporter) => exporter.export(spans)).catch(this.warn)
  }

  async close(): Promise<void> {
    await this.exporter?.then((exporter) => exporter.close()).catch(this.warn)
  }

  private readonly warn = (error: unknown) => this.log.warn({ err: error }, 'Spans could not be exported')
}
