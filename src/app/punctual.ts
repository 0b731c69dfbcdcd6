import { readCall } from '../api/read-call.js'
import { asStored } from '../authoring/check-input.js'
import { inCallersWords, readArguments, readCancelKey } from '../authoring/schedule-options.js'
import { PunctualError } from '../client/errors.js'
import { isDatabaseAway, reasonOf } from '../db/errors.js'
import { Refusal } from '../model/refusal.js'
import { instant, normalKey } from '../model/text.js'
import { type Overrides, startServer } from '../server/start.js'
import type { CallArguments } from '../services/calls/call.js'
import { checkAhead } from '../services/calls/check-ahead.js'
import { directCalls } from '../services/calls/direct-calls.js'
import { storeIn } from './in-transaction.js'
import { inOptionsWords, readOptions } from './options.js'
import type { Punctual, PunctualOptions, Transaction } from './types.js'

function forCaller(error: unknown): never {
  if (error instanceof Refusal) throw inCallersWords(error)
  throw isDatabaseAway(error) ? new PunctualError('DATABASE_UNAVAILABLE', reasonOf(error)) : error
}

/** The calls under way. Those of one key take effect in the order in which they were made, awaited or not. */
class CallOrder {
  private readonly latest = new Map<unknown, Promise<unknown>>()

  add<Result>(key: unknown, call: () => Promise<Result>): Promise<Result> {
    const name = typeof key === 'string' ? normalKey(key) : call
    const result = this.latest.get(name)?.then(call) ?? call()
    const forget = () => this.latest.get(name) === ended && this.latest.delete(name)
    const ended: Promise<unknown> = result.then(forget, forget)
    this.latest.set(name, ended)
    return result
  }

  ended(): Promise<unknown> {
    return Promise.all(this.latest.values())
  }
}

async function start(options: PunctualOptions, environment: NodeJS.ProcessEnv, more: Overrides) {
  const { settings, overrides } = readOptions(options, environment)
  const server = await startServer(settings, { ...overrides, ...more })
  const store = await storeIn(server.app.db).catch((error: unknown) => server.close().then(() => Promise.reject(error)))
  return { ...server, store }
}

/** Starts the server in this process. `app` is for `punctual/testing`. */
export async function openPunctual(options: PunctualOptions, environment: NodeJS.ProcessEnv, more: Overrides = {}) {
  const { app, url, token, close, store } = await start(options, environment, more).catch((error: unknown) =>
    Promise.reject(inOptionsWords(error)),
  )
  const direct = directCalls(app)
  const order = new CallOrder()
  let isStopped = false

  async function carryOut(given: CallArguments, tx: Transaction | undefined): Promise<string | null> {
    if (isStopped) throw new PunctualError('STOPPED', 'This Punctual has been stopped. Create another.')
    const call = readCall(given, app.clock.now())
    if (tx === undefined) return direct(call)
    await checkAhead(app, call)
    const runAt = call.input?.schedule?.runAt
    // As they were read, so that `in` counts by this server's clock, and a key has one spelling for its lock.
    const settled = call.input && { key: call.key, ...(runAt != null && { in: undefined, at: instant(runAt) }) }
    await store(tx, { ...given, key: call.key, options: { ...(given.options as object), ...settled } })
    return null
  }

  /** A call in a transaction may wait for another that has its key, so only those of one transaction are in line. */
  const orders = new WeakMap<object, CallOrder>()
  function inOrder(key: unknown, tx: Transaction | undefined, prepare: () => Promise<CallArguments>) {
    const line = typeof tx === 'object' && tx ? (orders.get(tx) ?? orders.set(tx, new CallOrder()).get(tx)!) : order
    // At once, since the caller may change what it gave.
    const prepared = prepare()
    prepared.catch(() => {})
    return line.add(key, async () => carryOut(await prepared, tx)).catch(forCaller)
  }

  const punctual: Punctual = {
    url,
    token,

    async schedule(action, input, given) {
      const { tx, ...options } = given ?? {}
      const prepare = async () => ({ ...(await readArguments(action, input, options)), key: null })
      return { id: await inOrder(options.key, tx, prepare) }
    },

    async cancel(key, { tx, ...options } = {}) {
      const given = { action: null, key: readCancelKey(key), input: null, options: asStored(options, 'options') }
      const id = await inOrder(key, tx, async () => given)
      return tx ? null : id !== null
    },

    async stop() {
      await order.ended()
      // Handlers may still schedule while they finish.
      await close()
      isStopped = true
    },
  }
  return { punctual, app }
}
