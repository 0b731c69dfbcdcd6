// Work that would hold up a server's event loop, done in a process of its own.
import { setImmediate as breathe } from 'node:timers/promises'
import { createClient } from 'punctual/client'

const client = createClient({ url: process.env.PUNCTUAL_URL, token: process.env.PUNCTUAL_TOKEN })

function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) if (number % divisor === 0) return false
  return true
}

async function countPrimes({ below }, ctx) {
  ctx.log(`Counting the primes below ${below}`)
  let primes = 0
  for (let number = 2; number < below; number++) {
    if (isPrime(number)) primes++
    if (number % 50_000 !== 0) continue
    ctx.progress({ done: number, of: below })
    // Heartbeats go out, and a cancellation comes in, only while the handler yields.
    await breathe()
    ctx.signal.throwIfAborted()
  }
  return { primes }
}

// This takes an admin's token. Once it is done, a worker's token is enough for the rest.
await client.registerAction({
  code: 'primes.count',
  inputSchema: { type: 'object', properties: { below: { type: 'integer' } }, required: ['below'] },
})

const stop = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort())
console.log('Waiting for runs of primes.count')
await client.work({ actions: { 'primes.count': countPrimes }, concurrency: 1, signal: stop.signal })
