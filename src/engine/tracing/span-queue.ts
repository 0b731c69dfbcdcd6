import type { Logger } from 'pino'
import { reasonOf } from '../../db/errors.js'
import type { Environment } from './sampler.js'
import type { ExportSpans, SpanRecord } from './span-exporter.js'

const WARN_EVERY = 60_000
/** How long a stop goes on starting exports. */
const CLOSING_TIME = 3000

const positive = (text: string | undefined, fallback: number) => (Number(text) >= 1 ? Number(text) : fallback)

/**
 * Holds ended spans, and exports a batch at a time. The SDK's own queue is too short for a burst and does not say what
 * it drops. The SDK is loaded for the first batch.
 */
export class SpanQueue {
  private readonly capacity: number
  private readonly batchSize: number
  private readonly delay: number
  private readonly waiting: SpanRecord[] = []
  private exporter?: Promise<ExportSpans>
  private timer?: NodeJS.Timeout
  private draining?: Promise<void>
  private giveUpAt = Infinity
  /** How many spans were dropped since the last warning, by reason. */
  private readonly unreported = new Map<string, number>()
  private quiet?: NodeJS.Timeout

  constructor(
    private readonly env: Environment,
    private readonly log: Logger,
  ) {
    this.capacity = positive(env.OTEL_BSP_MAX_QUEUE_SIZE, 100_000)
    this.batchSize = positive(env.OTEL_BSP_MAX_EXPORT_BATCH_SIZE, 512)
    this.delay = positive(env.OTEL_BSP_SCHEDULE_DELAY, 1000)
  }

  add(spans: SpanRecord[]): void {
    const room = this.capacity - this.waiting.length
    for (const span of spans.slice(0, room)) this.waiting.push(span)
    this.dropped(spans.length - room, `${this.capacity} already wait, which is OTEL_BSP_MAX_QUEUE_SIZE`)
    this.timer ??= setTimeout(() => void this.drain(), this.delay).unref()
  }

  async close(): Promise<void> {
    this.giveUpAt = performance.now() + CLOSING_TIME
    await this.drain()
    this.dropped(this.waiting.splice(0).length, 'the server stopped before the collector took them')
    this.report()
    clearTimeout(this.quiet)
  }

  private drain(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    return (this.draining ??= this.exportWaiting().finally(() => (this.draining = undefined)))
  }

  private async exportWaiting(): Promise<void> {
    while (this.waiting.length > 0 && performance.now() < this.giveUpAt) {
      const batch = this.waiting.splice(0, this.batchSize)
      this.exporter ??= import('./span-exporter.js').then(({ openSpanExporter }) => openSpanExporter(this.env))
      // An exporter has retried by the time that it fails.
      await this.exporter
        .then((exportSpans) => exportSpans(batch))
        .catch((error: unknown) => this.dropped(batch.length, `the export failed: ${reasonOf(error)}`))
    }
  }

  private dropped(count: number, reason: string): void {
    if (count <= 0) return
    this.unreported.set(reason, (this.unreported.get(reason) ?? 0) + count)
    if (!this.quiet) this.report()
  }

  private report(): void {
    clearTimeout(this.quiet)
    this.quiet = this.unreported.size > 0 ? setTimeout(() => this.report(), WARN_EVERY).unref() : undefined
    for (const [reason, spans] of this.unreported) this.log.warn({ spans }, `Spans were dropped: ${reason}`)
    this.unreported.clear()
  }
}
