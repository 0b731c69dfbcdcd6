import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { literalFault, reachOf } from '../../src/targets/outbound/address.js'
import { AddressRefused, Dialer } from '../../src/targets/outbound/dialer.js'
import { Resolver } from '../../src/targets/outbound/resolver.js'
import { startReceiver } from '../support/receiver.js'

// These addresses are only classified. Nothing connects to them.
it.each([
  ['public', '8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808'],
  ['private', '127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 240.0.0.1'],
  ['private', '::1 :: fc00::1 fec0::1 ::ffff:127.0.0.1 ::ffff:7f00:1 ::8.8.8.8 64:ff9b::a00:1 2002:808:808:: 2001::1'],
  ['none', '169.254.1.1 224.0.0.1 255.255.255.255 fe80::1 fe80::1%eth0 ff02::1'],
  ['none', '::ffff:169.254.1.1 ::169.254.1.1 64:ff9b::a9fe:101 64:ff9b:1::a9fe:101 2002:a9fe:101::1'],
])('classes as %s: %s', (reach, addresses) => {
  for (const address of addresses.split(' ')) expect([address, reachOf(address)]).toEqual([address, reach])
})

it('gives an IPv4 address the same reach inside an IPv6 one', () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => {
      expect([reachOf(`::ffff:${address}`), reachOf(`64:ff9b::${address}`)]).toEqual(Array(2).fill(reachOf(address)))
    }),
    { seed: 7, numRuns: 500 },
  )
})

it.each(['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '127.0.0.1.', '[::ffff:127.0.0.1]', '①②⑦.0.0.1'])(
  'sees loopback in the host %s',
  (host) => {
    const { hostname } = new URL(`http://${host}/`)
    expect(literalFault(hostname, false)).toMatch(/loopback or private/)
    expect(literalFault(hostname, true)).toBeNull()
  },
)

it('checks literals and names at the socket', async () => {
  const receiver = await startReceiver()
  const resolver = new Resolver()
  onTestFinished(() => (resolver.close(), receiver.close()))
  for (const origin of [receiver.url, receiver.url.replace('127.0.0.1', 'localhost')]) {
    const socket = await new Dialer(true, resolver).dial(origin, undefined)
    expect(socket.remoteAddress).toBe('127.0.0.1')
    socket.destroy()
    await expect(new Dialer(false, resolver).dial(origin, undefined)).rejects.toThrow(AddressRefused)
  }
})
