import { type Attributes, ROOT_CONTEXT, SpanStatusCode, trace, TraceFlags } from '@opentelemetry/api'
import { NodeSDK } from '@opentelemetry/sdk-node'

export interface SpanRecord {
  traceId: string
  spanId: string
  parentId: string | null
  name: string
  start: number
  end: number
  /** The type of the error, if it failed. */
  error: string | undefined
  attributes: Attributes
}

/** Hands finished spans, with ids of our own, to OpenTelemetry's SDK, which its standard variables configure. */
export class SpanExporter {
  private current?: SpanRecord
  private readonly sdk = new NodeSDK({
    serviceName: process.env.OTEL_SERVICE_NAME ?? 'punctual',
    idGenerator: {
      generateTraceId: () => this.current?.traceId ?? crypto.randomUUID().replaceAll('-', ''),
      generateSpanId: () => this.current?.spanId ?? crypto.randomUUID().replaceAll('-', '').slice(16),
    },
    metricReaders: [],
    logRecordProcessors: [],
  })

  constructor() {
    this.sdk.start()
  }

  export(records: SpanRecord[]): void {
    const tracer = trace.getTracer('punctual')
    for (const record of records) {
      const { traceId, parentId, name, start, end, error, attributes } = (this.current = record)
      const parent = parentId
        ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED })
        : ROOT_CONTEXT
      const span = tracer.startSpan(name, { startTime: new Date(start), attributes }, parent)
      if (error !== undefined) span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR })
      span.end(new Date(end))
    }
    this.current = undefined
  }

  async close(): Promise<void> {
    await this.sdk.shutdown()
    trace.disable()
  }
}
