import { once } from 'node:events'
import { createServer } from 'node:http2'
import { buffer } from 'node:stream/consumers'
import { expect, it, onTestFinished, vi } from 'vitest'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { brief, call, iso, MINUTE, operationsOf, startScheduler } from '../support/scheduler.js'

it('exports one trace for a firing, with a span for each attempt, which the request names', async () => {
  const [collector, receiver] = [await startReceiver({ body: {} }), await startReceiver()]
  receiver.answer(503, 200)
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' }
  const server = await startServerProcess({ env })
  onTestFinished(async () => void (await Promise.all([server.close(), collector.close(), receiver.close()])))
  const s = operationsOf(server)
  const oneOff = {
    schedule: { runAt: iso(0) },
    target: { outbound: { url: receiver.url } },
    execution: { retryPolicy: { initialInterval: '1ms' } },
  }
  const { id } = await s.create({ ...oneOff, tracingEnabled: true })
  await receiver.received(2)
  await s.create(oneOff)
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

/** A server whose spans go to a collector of its own. */
async function startTraced(variables = {}) {
  const collector = await startReceiver({ body: {} })
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', ...variables }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(async () => void (vi.unstubAllEnvs(), await collector.close()))
  const s = await startScheduler()
  const exported = () => collector.requests.flatMap(({ json }) => json.resourceSpans)
  return {
    ...s,
    collector,
    exported,
    spans: () => exported().flatMap(({ scopeSpans }) => scopeSpans[0].spans),
    warnings: () => s.logs.map((line) => JSON.parse(line)).filter(({ msg }) => msg.startsWith('Spans were dropped')),
    async fire(count: number, target: object = call('ok')) {
      const activities = Array.from({ length: count }, (_, n) => ({
        key: `k${n}`,
        schedule: { runAt: iso(s.clock.now() + MINUTE) },
        target,
        tracingEnabled: true,
      }))
      while (activities.length > 0) await s.apply(activities.splice(0, 1000))
      await s.advance(MINUTE)
    },
  }
}

it('exports every span of a burst, also those that end while the collector is busy', async () => {
  const s = await startTraced()
  let answer
  const busy = new Promise((resolve) => (answer = resolve))
  s.collector.answer(() => busy)
  await s.fire(2000)
  answer({ body: {} })
  await expect.poll(() => s.spans().length, { timeout: 30_000 }).toBe(4000)
  expect(s.warnings()).toEqual([])
})

it('holds no more spans than its limit, and logs how many it dropped and why', async () => {
  const s = await startTraced({ OTEL_BSP_MAX_QUEUE_SIZE: '30', OTEL_BSP_SCHEDULE_DELAY: '600000' })
  s.collector.answer(400)
  await s.fire(50)
  await s.stop()
  const droppedFor = (why: string) =>
    s.warnings().reduce((sum, { msg, spans }) => sum + (msg.includes(why) ? spans : 0), 0)
  expect([droppedFor('OTEL_BSP_MAX_QUEUE_SIZE'), droppedFor('the export failed')]).toEqual([70, 30])
  expect(s.warnings().length).toBeLessThanOrEqual(3)
})

it.each([
  ['parentbased_always_off', '', ['00']],
  ['always_on', '', ['01']],
  ['parentbased_traceidratio', '0.5', ['00', '01']],
])('under the sampler %s, exports whole the traces that it flags for receivers', async (sampler, ratio, flags) => {
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  const s = await startTraced({ OTEL_TRACES_SAMPLER: sampler, OTEL_TRACES_SAMPLER_ARG: ratio })
  await s.must('publishWorkflow', {
    input: { code: 'flow', steps: [{ id: 'send', target: { outbound: { url: receiver.url } } }] },
  })
  await s.fire(40, { workflow: { code: 'flow' } })
  await s.stop()
  const sent = receiver.requests.map(({ headers }) => headers.traceparent.split('-'))
  expect([...new Set(sent.map(([, , , flag]) => flag))].sort()).toEqual(flags)
  const sampled = sent.filter(([, , , flag]) => flag === '01')
  expect(
    s
      .spans()
      .map(({ traceId, name }) => `${traceId} ${name}`)
      .sort(),
  ).toEqual(sampled.flatMap(([, id]) => [`${id} attempt`, `${id} run`, `${id} step send`]).sort())
})

it.each([
  [{}, 'punctual'],
  [{ OTEL_RESOURCE_ATTRIBUTES: 'team=ops,service.name=billing' }, 'billing'],
  [{ OTEL_RESOURCE_ATTRIBUTES: 'service.name=billing', OTEL_SERVICE_NAME: 'cron' }, 'cron'],
])('with %j, names the service %s', async (variables, name) => {
  const s = await startTraced(variables)
  await s.fire(1)
  await s.stop()
  expect(s.exported()[0].resource.attributes).toContainEqual({ key: 'service.name', value: { stringValue: name } })
})

it.each([
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: '' }, ['application/x-protobuf']],
  [{ OTEL_TRACES_EXPORTER: 'none' }, []],
  [{ OTEL_SDK_DISABLED: 'true' }, []],
])('with %j, sends %j', async (variables, types) => {
  const s = await startTraced({ ...variables, OTEL_BSP_SCHEDULE_DELAY: '600000' })
  await s.fire(1)
  await s.stop()
  expect(s.collector.requests.map(({ headers }) => headers['content-type'])).toEqual(types)
  expect(s.warnings()).toEqual([])
})

it('exports over gRPC', async () => {
  const bodies = []
  const collector = createServer(async (request, response) => {
    bodies.push(String(await buffer(request)))
    response.writeHead(200, { 'content-type': 'application/grpc' }).addTrailers({ 'grpc-status': '0' })
    response.end(Buffer.alloc(5))
  })
  await once(collector.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void collector.close())
  const endpoint = `http://127.0.0.1:${collector.address().port}`
  const s = await startTraced({ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc', OTEL_EXPORTER_OTLP_ENDPOINT: endpoint })
  await s.fire(1)
  await s.stop()
  expect(bodies.join()).toContain('punctual.run.status')
  expect(s.warnings()).toEqual([])
})
