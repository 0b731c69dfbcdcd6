import { createServer } from 'node:http'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { Connections } from '../../src/targets/outbound/connections.js'
import { AddressRefused, Dialer } from '../../src/targets/outbound/dialer.js'
import { firstToOpen } from '../../src/targets/outbound/happy-eyeballs.js'
import { readProxies } from '../../src/targets/outbound/proxies.js'
import { listening } from './listening.js'
import { startProxy } from './proxy.js'

// Loopback addresses stand for all three reaches, so that nothing can leave this machine.
const [PUBLIC, PRIVATE, OUT_OF_REACH] = ['127.0.0.1', '127.0.0.2', '127.0.0.3']
vi.mock('../../src/targets/outbound/address.js', async (original) => ({
  ...(await original()),
  addressFault: (address, trusted) => (address === PUBLIC || (address === PRIVATE && trusted) ? null : 'is refused'),
}))

describe('through a proxy', () => {
  /** What the proxy is asked when the receiver's name has these addresses, or else the error. */
  async function dialled(trusted, addresses) {
    const port = await listening(createServer())
    const proxy = await startProxy()
    const addressesOf = async () => addresses ?? Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' }))
    const via = { name: '127.0.0.1', port: proxy.port, isSecure: false, headers: {} }
    return new Dialer(trusted, { addressesOf }).dial(`http://hook.test:${port}`, via).then(
      (socket) => (socket.destroy(), proxy.asked.map((line) => line.replace(`:${port}`, ''))),
      (error) => (expect(proxy.asked).toEqual([]), error),
    )
  }

  it("a member's request goes to the very address that was checked", async () => {
    expect(await dialled(false, [PRIVATE, PUBLIC])).toEqual([`CONNECT ${PUBLIC}`])
    expect(await dialled(false, [PRIVATE])).toBeInstanceOf(AddressRefused)
    expect(await dialled(false, null)).toMatchObject({ message: 'ENOTFOUND' })
  })

  it("a member's plain request keeps its host's name, inside a tunnel", async () => {
    const port = await listening(createServer(({ url, headers }, response) => response.end(headers.host + url)))
    const via = { name: '127.0.0.1', port: (await startProxy()).port, isSecure: false, headers: {} }
    const connections = new Connections(false, { addressesOf: async () => [PUBLIC] }, () => via)
    onTestFinished(() => connections.close())
    const body = await new Promise((resolve, reject) =>
      connections.send(
        { origin: `http://hook.test:${port}`, path: '/a', method: 'GET', headers: [] },
        {
          onRequestStart() {},
          onResponseData: (_, chunk) => resolve(chunk),
          onResponseError: (_, error) => reject(error),
        },
      ),
    )
    expect(String(body)).toBe(`hook.test:${port}/a`)
  })

  it("an admin's name need not be known here, and must not be known to be out of reach", async () => {
    expect(await dialled(true, null)).toEqual([])
    expect(await dialled(true, new Promise(() => {}))).toEqual([])
    expect(await dialled(true, [PUBLIC, OUT_OF_REACH])).toBeInstanceOf(AddressRefused)
  })
})

// These are only matched. Nothing connects to them.
it.each([
  ['*', 'http://a.test', ''],
  ['a.test', 'http://a.test http://b.a.test:81 http://a.test.', 'http://ba.test http://a.test.b'],
  [' .A.test, *.b.test', 'http://a.test http://x.a.test http://x.b.test', 'http://c.test'],
  ['a.test:80', 'http://a.test', 'http://a.test:81'],
  ['10.0.0.0/8 ::1', 'http://10.1.2.3 http://[::1]:81', 'http://11.0.0.1 http://a.test'],
  ['[::1]:81,127.0.0.1,2.3', 'http://[::1]:81 http://127.0.0.1', 'http://[::1] http://10.1.2.3'],
])('NO_PROXY=%s exempts %s', (NO_PROXY, exempt, proxied) => {
  const proxyFor = readProxies({ http_proxy: 'lower.test:1', HTTP_PROXY: 'upper.test:1', NO_PROXY })
  for (const origin of exempt.split(' ')) expect([origin, proxyFor(origin)]).toEqual([origin, undefined])
  for (const origin of proxied.match(/\S+/g) ?? []) expect(proxyFor(origin)?.name).toBe('lower.test')
})

it('keeps the first connection to open, closes the others, and fails only when all have', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const hosts = fc.array(fc.record({ after: fc.nat(2000), opens: fc.boolean() }), { minLength: 1, maxLength: 5 })
  const property = fc.asyncProperty(hosts, async (fates) => {
    const open = new Set()
    const connect = (address, signal) =>
      new Promise((resolve, reject) => {
        const { after, opens } = fates[address.split('.')[3]]
        const socket = { destroy: () => open.delete(socket) }
        const timer = setTimeout(() => (opens ? (open.add(socket), resolve(socket)) : reject(new Error())), after)
        signal.addEventListener('abort', () => (clearTimeout(timer), reject(signal.reason)))
      })
    const addresses = fates.map((_, at) => `127.0.0.${at}`)
    const began = Date.now()
    let took
    const winner = firstToOpen(addresses, connect, new AbortController().signal).then(
      (socket) => ((took = Date.now() - began), [socket]),
      () => [],
    )
    await vi.runAllTimersAsync()
    expect([...open]).toEqual(await winner)
    const soonest = Math.min(...fates.map(({ after, opens }, at) => (opens ? at * 250 + after + 1 : Infinity)))
    expect(took ?? Infinity).toBeLessThanOrEqual(soonest)
  })
  await fc.assert(property, { seed: 12, numRuns: 300 })
})
