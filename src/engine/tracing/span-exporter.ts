import { type Attributes, ROOT_CONTEXT, SpanStatusCode, trace, TraceFlags } from '@opentelemetry/api'
import {
  defaultResource,
  detectResources,
  envDetector,
  hostDetector,
  processDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources'
import {
  AlwaysOnSampler,
  BasicTracerProvider,
  ConsoleSpanExporter,
  type ReadableSpan,
  type SpanExporter as Destination,
} from '@opentelemetry/sdk-trace-base'
import type { Environment } from './sampler.js'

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

export type ExportSpans = (records: SpanRecord[]) => Promise<void>

/** By the exporter's name, and for OTLP its protocol. Each reads its own variables, such as the endpoint. */
const DESTINATIONS: Record<string, () => Promise<Destination>> = {
  'otlp http/protobuf': async () => new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter(),
  'otlp http/json': async () => new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter(),
  'otlp grpc': async () => new (await import('@opentelemetry/exporter-trace-otlp-grpc')).OTLPTraceExporter(),
  zipkin: async () => new (await import('@opentelemetry/exporter-zipkin')).ZipkinExporter(),
  console: async () => new ConsoleSpanExporter(),
}

function openDestinations(env: Environment): Promise<Destination[]> {
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf'
  const names = env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' ? [] : (env.OTEL_TRACES_EXPORTER || 'otlp').split(',')
  const chosen = names.map((name) => name.trim()).filter((name) => name !== 'none')
  return Promise.all(
    chosen.map((name) => {
      const key = name === 'otlp' ? `otlp ${protocol}` : name
      if (Object.hasOwn(DESTINATIONS, key)) return DESTINATIONS[key]!()
      throw new Error(
        `There is no exporter "${key}". With OTEL_TRACES_EXPORTER and OTEL_EXPORTER_OTLP_PROTOCOL, choose among: ${Object.keys(DESTINATIONS).join(', ')}.`,
      )
    }),
  )
}

const send = (destination: Destination, spans: ReadableSpan[]) =>
  new Promise<void>((resolve, reject) => destination.export(spans, ({ error }) => (error ? reject(error) : resolve())))

/** Has OpenTelemetry's SDK make spans with ids of our own, and send them where its standard variables say. */
export async function openSpanExporter(env: Environment): Promise<ExportSpans> {
  const destinations = await openDestinations(env)
  const resource = defaultResource()
    .merge(resourceFromAttributes({ 'service.name': 'punctual' }))
    .merge(detectResources({ detectors: [processDetector, hostDetector, envDetector] }))
  await resource.waitForAsyncAttributes?.()

  let current: SpanRecord
  const ended: ReadableSpan[] = []
  const tracer = new BasicTracerProvider({
    resource,
    // Only sampled traces get here, and the server that sampled them may have been another.
    sampler: new AlwaysOnSampler(),
    idGenerator: { generateTraceId: () => current.traceId, generateSpanId: () => current.spanId },
    spanProcessors: [{ onStart() {}, onEnd: (span) => ended.push(span), async forceFlush() {}, async shutdown() {} }],
  }).getTracer('punctual')

  return async (records) => {
    for (current of records) {
      const { traceId, parentId, name, start, end, error, attributes } = current
      const parent = parentId
        ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId: parentId, traceFlags: TraceFlags.SAMPLED })
        : ROOT_CONTEXT
      const span = tracer.startSpan(name, { startTime: new Date(start), attributes }, parent)
      if (error !== undefined) span.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR })
      span.end(new Date(end))
    }
    const spans = ended.splice(0)
    await Promise.all(destinations.map((destination) => send(destination, spans)))
  }
}
