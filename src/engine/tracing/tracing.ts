import { createHash, randomBytes } from 'node:crypto'
import type { Logger } from 'pino'
import type { ActiveRun } from '../../db/entities/run.js'
import { isNotice } from '../runs/run-target.js'
import type { Changes } from '../unit-of-work/changes.js'
import { isSampled, samplingRatio } from './sampler.js'
import type { SpanRecord } from './span-exporter.js'
import { SpanQueue } from './span-queue.js'

const spanIdOf = (name: string) => createHash('sha256').update(name).digest('hex').slice(0, 16)
const traceparent = (traceId: string, spanId: string, sampled: boolean) =>
  `00-${traceId}-${spanId}-${sampled ? '01' : '00'}`
const partsOf = (text: string) => ({
  traceId: text.slice(3, 35),
  spanId: text.slice(36, 52),
  sampled: text.endsWith('01'),
})

/**
 * One trace for each firing, with a span for each run and attempt. A run may move between servers, so no span is held
 * open: its ids follow from the run, and whoever commits its end exports it. The sampler decides once, at the
 * firing, and the run's traceparent carries that to every server and receiver.
 */
export class Tracing {
  private readonly ratio: number
  private readonly queue: SpanQueue

  constructor(log: Logger) {
    this.ratio = samplingRatio(process.env, log)
    this.queue = new SpanQueue(process.env, log)
  }

  newTrace(runId: string): string {
    const traceId = randomBytes(16).toString('hex')
    return traceparent(traceId, spanIdOf(runId), isSampled(traceId, this.ratio))
  }

  newSpan(parent: string, runId: string): string {
    const { traceId, sampled } = partsOf(parent)
    return traceparent(traceId, spanIdOf(runId), sampled)
  }

  ofAttempt(run: ActiveRun, number: number): string | null {
    return run.traceparent && this.newSpan(run.traceparent, `${run.id} ${number}`)
  }

  /** Exports the attempts and the runs that the unit of work ended. */
  committed(changes: Changes): void {
    const spans: SpanRecord[] = []
    for (const { row, saved } of changes.written.runs) {
      if (row.traceparent === null) continue
      const { traceId, spanId, sampled } = partsOf(row.traceparent)
      if (!sampled) continue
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
      for (const past of changes.written.attempts) {
        if (past.runId === row.id) attemptSpan(past.number, past.startedAt, past.finishedAt, past.error.type)
      }
      if (row.finishedAt === null || saved?.finishedAt != null) continue
      // Only an error's type: its message may hold users' text.
      const error = row.status === 'FAILED' || row.status === 'TIMED_OUT' ? (row.error?.type ?? row.status) : undefined
      if (row.attemptStartedAt !== null && row.queue !== null)
        attemptSpan(row.attempt, row.attemptStartedAt, row.finishedAt, error)
      spans.push({
        traceId,
        spanId,
        parentId: row.parentId && spanIdOf(row.parentId),
        name: isNotice(row) ? 'notice' : row.stepId === null ? 'run' : `step ${row.stepId}`,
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
    if (spans.length > 0) this.queue.add(spans)
  }

  close(): Promise<void> {
    return this.queue.close()
  }
}
