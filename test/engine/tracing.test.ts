import { expect, it, onTestFinished } from 'vitest'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { brief, iso, operationsOf } from '../support/scheduler.js'

it('exports one trace for a firing, with a span for each attempt, which the request names', async () => {
  const [collector, receiver] = [await startReceiver({ body: {} }), await startReceiver()]
  receiver.answer(503, 200)
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' }
  const server = await startServerProcess({ env })
  onTestFinished(async () => void (await Promise.all([server.close(), collector.close(), receiver.close()])))
  const s = operationsOf(server)
  const once = {
    schedule: { runAt: iso(0) },
    target: { outbound: { url: receiver.url } },
    execution: { retryPolicy: { initialInterval: '1ms' } },
  }
  const { id } = await s.create({ ...once, tracingEnabled: true })
  await receiver.received(2)
  await s.create(once)
  await expect.poll(async () => brief(await s.runs()), { timeout: 30_000 }).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  const [{ traceId }] = await s.runs(id, 'traceId')
  await server.stop()

  const spans = collector.requests
    .flatMap(({ json }) => json.resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans[0].spans)
  expect(spans.map((span) => [span.name, span.traceId, span.status.code])).toEqual([
    ['attempt', traceId, 2],
    ['attempt', traceId, 0],
    ['run', traceId, 0],
  ])
  const [first, second, run] = spans
  expect([first.parentSpanId, second.parentSpanId, run.parentSpanId]).toEqual([run.spanId, run.spanId, undefined])
  expect(receiver.requests.map(({ headers }) => headers.traceparent)).toEqual([
    ...[first, second].map(({ spanId }) => `00-${traceId}-${spanId}-01`),
    undefined,
  ])
})
