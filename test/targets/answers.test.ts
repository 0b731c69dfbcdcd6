import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { setTimeout } from 'node:timers/promises'
import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { startTestServer } from '../support/server.js'
import { rawReceiver } from './listening.js'
import { schedulingOn } from './scheduling.js'

const server = await startTestServer()
afterAll(() => server.close())
const admin = schedulingOn(server)
const KiB = 1024
const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok'

/** The run of a request that gets this one answer. */
async function answered(body, headers = {}, status = 200, outbound = (url) => ({ url })) {
  const lines = Object.entries({ 'content-length': Buffer.byteLength(body), ...headers }).map((pair) => pair.join(': '))
  const head = Buffer.from(`HTTP/1.1 ${status} X\r\n${lines.join('\r\n')}\r\n\r\n`)
  const { url } = await rawReceiver((socket) => socket.end(Buffer.concat([head, Buffer.from(body)])))
  return { url, ...(await admin.run({ outbound: outbound(url) })) }
}

describe('a body', () => {
  const TEXT = '{"name":"Zoë"}'

  it('keeps the digits of a long integer', async () => {
    const { output } = await answered('{"id":1234567890123456789,"n":[-9007199254740993,12,1.5]}')
    expect(output.body).toEqual({ id: '1234567890123456789', n: ['-9007199254740993', 12, 1.5] })
  })

  it.each([
    ['gzip', gzipSync],
    ['X-GZIP', gzipSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['br', brotliCompressSync],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
    ['identity', String],
    ['UTF-8', String],
  ])('is read with the coding %s', async (coding, compress) => {
    const { output } = await answered(compress(TEXT), { 'content-encoding': coding })
    expect(output).toEqual({ status: 200, body: { name: 'Zoë' } })
  })

  it.each([
    ['gzip', gzipSync],
    ['br', (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 3 } })],
  ])('that %s makes of 100 MB is cut at the cap', async (coding, compress) => {
    const { output } = await answered(compress(Buffer.alloc(100_000_000, 'a')), { 'content-encoding': coding })
    expect(output).toEqual({ status: 200, body: 'a'.repeat(256 * KiB - 64), truncated: true })
  })

  it('says so when it cannot be decompressed, or only in part', async () => {
    const zstd = await answered(Buffer.from('28b52ffd0058', 'hex'), { 'content-encoding': 'zstd' })
    expect(zstd.output).toEqual({ status: 200, body: '', truncated: true })
    const unfinished = await answered(gzipSync(TEXT).subarray(0, -8), { 'content-encoding': 'gzip' })
    expect(unfinished.output).toEqual({ status: 200, body: TEXT, truncated: true })
    expect((await answered('', { 'content-encoding': 'gzip' })).output).toEqual({ status: 200, body: '' })
  })

  it.each([
    ['text/plain; charset=ISO-8859-1', '636166e9', 'café'],
    ['text/plain;charset="windows-1252"', '80209393', '€ ““'],
    ['text/plain; charset=Shift_JIS', '93fa967b', '日本'],
    ['application/json; charset=utf-16', 'feff005b0031005d', [1]],
    ['text/plain; charset=nonsense', 'c3a9', 'é'],
  ])('of type %s is decoded', async (type, hex, body) => {
    expect((await answered(Buffer.from(hex, 'hex'), { 'content-type': type })).output).toEqual({ status: 200, body })
  })

  it('that breaks off is a delivery, and is marked and not parsed', async () => {
    const run = await answered('123', { 'content-type': 'application/json', 'content-length': 6 })
    expect([run.status, run.output]).toEqual(['SUCCEEDED', { status: 200, body: '123', truncated: true }])
  })

  it('is marked when only its escapes pass the cap', async () => {
    expect((await answered('"'.repeat(200 * KiB))).output.truncated).toBe(true)
  })
})

describe('a failing status', () => {
  it('has its body in the error of the run', async () => {
    const run = await answered(gzipSync('{"error":"amount is missing"}\n'), { 'content-encoding': 'gzip' }, 400)
    const message = `${run.url} answered with status 400: {"error":"amount is missing"}`
    expect(run).toMatchObject({ status: 'FAILED', error: { type: 'HTTP_400', message } })
    expect((await answered('x'.repeat(5000), {}, 400)).error.message).toMatch(/^(?=.{4096}$).*x…$/)
  })

  it('has its body in the error of a past attempt', async () => {
    const { url, ids } = await rawReceiver((socket) =>
      socket.write(ids.length === 1 ? 'HTTP/1.1 503 X\r\ncontent-length: 4\r\n\r\nbusy' : OK),
    )
    const { id } = await admin.run({ outbound: { url } })
    await server.advance(2000)
    expect(await admin.query(`{ run(id: "${id}") { attempts { error { message } } } }`)).toEqual({
      attempts: [{ error: { message: `${url} answered with status 503: busy` } }, { error: null }],
    })
  })

  it('does not repeat the path, the query or a header that its body echoes', async () => {
    const body = String.raw`Cannot POST /orders/T0/s3cretpath. \/orders\/T0\/s3cretpath s3cretpath, s3cret/key, s3crettoken: no orders`
    const run = await answered(body, {}, 404, (url) => ({
      url: `${url}/orders/T0/s3cretpath?key=s3cret%2Fkey`,
      headers: { authorization: 'Bearer s3crettoken' },
    }))
    expect(run.error.message).toBe(`${run.url} answered with status 404: Cannot POST ***. *** ***, ***, ***: no orders`)
  })

  it("shows a member nothing of an endpoint's secrets, whatever header they guess at them with", async () => {
    const { url } = await rawReceiver((socket) =>
      socket.end('HTTP/1.1 401 X\r\n\r\nThe key was wrong: s3cretkey at /s3cret'),
    )
    await admin.endpoint({ code: 'crm', url: `${url}/s3cret`, headers: { 'x-key': 's3cretkey' }, groups: ['*'] })
    const ann = await admin.member('ann')
    const { error } = await ann.run({ outbound: { endpoint: 'crm', headers: { 'x-guess': 'The key was wrong: s' } } })
    expect(error.message).toBe(`${url} answered with status 401: The key was wrong: *** at ***`)
  })

  it('may give Retry-After as an asctime, which is in GMT', async () => {
    vi.stubEnv('TZ', 'America/New_York')
    onTestFinished(() => void vi.unstubAllEnvs())
    const then = Math.ceil(server.clock.now() / 1000) * 1000 + 120_000
    const [day, date, month, year, time] = new Date(then).toUTCString().split(/,? /)
    const run = await answered('', { 'retry-after': `${day} ${month}  ${Number(date)} ${time} ${year}` }, 429)
    expect(Date.parse(run.nextAttemptAt)).toBe(then)
    await admin.cancel(run.id)
  })
})

describe('a 2xx status is a delivery', () => {
  const CONTINUE = 'HTTP/1.1 100 Continue\r\n\r\n'
  const withHeader = (header) => OK.replace('\r\n', `\r\n${header}\r\n`)
  const whole = { status: 200, body: 'ok' }
  const unread = { status: 200, body: '', truncated: true }

  it.each([
    ['after 100 Continue', [CONTINUE + OK], whole],
    ['after several interim answers', [`HTTP/1.1 103 Hints\r\nlink: </a>\r\n\r\n${CONTINUE}`, CONTINUE, OK], whole],
    ['that comes byte by byte', [...(CONTINUE + OK)], whole],
    [
      'whose body looks like one',
      ['HTTP/1.1 200 OK\r\ncontent-length: 25\r\n\r\n', CONTINUE],
      { status: 200, body: CONTINUE },
    ],
    ['with 20 KB of headers', [withHeader(`x: ${'a'.repeat(20 * KiB)}`)], whole],
    ['with 1 MB of headers', [withHeader(`x: ${'a'.repeat(1024 * KiB)}`)], unread],
    ['with a malformed header', [withHeader('no colon')], unread],
  ])('%s', async (_, pieces, output) => {
    const { url, ids } = await rawReceiver(async (socket) => {
      for (const piece of pieces) await setTimeout(1, socket.write(piece))
    })
    // The second meets what the first has left of the connection.
    for (const count of [1, 2]) {
      const run = await admin.run({ outbound: { url } })
      expect([run.status, run.attempt, run.output, ids.length]).toEqual(['SUCCEEDED', 1, output, count])
    }
  })

  it.each([
    [200, { status: 'SUCCEEDED', output: { status: 200, body: 'so far', truncated: true } }],
    [400, { status: 'FAILED', error: { type: 'HTTP_400', message: expect.stringMatching(/: so far…$/) } }],
  ])('and %d stands when its body is too slow for the timeout', async (status, ending) => {
    const heard = vi.fn()
    subscribe('undici:request:headers', heard)
    onTestFinished(() => unsubscribe('undici:request:headers', heard))
    const { url, ids } = await rawReceiver((socket) => socket.write(`HTTP/1.1 ${status} X\r\n\r\nso far`))
    const id = await admin.start(await admin.create({ outbound: { url } }))
    await expect.poll(() => heard.mock.calls.some(([{ request }]) => request.origin === url)).toBe(true)
    await server.advance(30_000)
    expect(await admin.read(id)).toMatchObject({ ...ending, attempt: 1 })
    expect(ids).toEqual([id])
  })
})
