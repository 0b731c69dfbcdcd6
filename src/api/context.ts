import DataLoader from 'dataloader'
import type { Caller } from '../access/caller.js'
import { inSlices } from '../model/in-slices.js'
import type { App } from '../services/app.js'
import { Page } from '../services/paging.js'
import { Allowance, weigh } from './allowance.js'

/** What the resolvers of one request share. */
export interface Context {
  app: App
  caller: Caller
  allowance: Allowance
  /** Makes a signal that aborts when the client has gone away. One is dear, and few resolvers need it. */
  signal?: () => AbortSignal
  loaders?: Map<object, unknown>
}

export const createContext = (app: App, caller: Caller, signal?: () => AbortSignal): Context => ({
  app,
  caller,
  allowance: new Allowance(),
  signal,
  loaders: undefined,
})

/** About what a row without documents takes. */
export const ROW_BYTES = 512

export const weighRows = (result: unknown) => weigh(result instanceof Page ? result.nodes : result)

interface LoaderOptions<Key> {
  /** Keys with one id are read once in a batch. */
  idOf?: (key: Key) => unknown
  /** About the most that one key reads. A batch is read in slices by it. */
  bytesOf?: (key: Key) => number
}

/**
 * Turns a service's batch form, which answers each key in order, into a function that loads one key. Its dataloader is
 * made when a request first needs it. It batches but does not cache, so neither a later mutation of the request nor a
 * later event of a subscription reads what has gone stale.
 */
export function defineLoader<Key, Value>(
  batch: (app: App, caller: Caller, keys: readonly Key[]) => Promise<readonly Value[]>,
  { idOf = (key) => key, bytesOf = () => ROW_BYTES }: LoaderOptions<Key> = {},
): (context: Context, key: Key) => Promise<Value> {
  const weighAll = (values: readonly Value[]) => [...new Set(values)].reduce((sum, value) => sum + weighRows(value), 0)

  async function load({ app, caller, allowance }: Context, keys: readonly Key[]): Promise<Value[]> {
    const distinct = new Map(keys.map((key) => [idOf(key), key]))
    const loaded = new Map<unknown, Value>()
    for (const { items, bytes } of inSlices(distinct.values(), bytesOf)) {
      const values = await allowance.read(() => batch(app, caller, items), weighAll, bytes)
      items.forEach((key, index) => loaded.set(idOf(key), values[index]!))
    }
    return keys.map((key) => loaded.get(idOf(key))!)
  }

  return (context, key) => {
    const loaders = (context.loaders ??= new Map())
    let loader = loaders.get(batch) as DataLoader<Key, Value> | undefined
    if (!loader) loaders.set(batch, (loader = new DataLoader((keys) => load(context, keys), { cache: false })))
    return loader.load(key)
  }
}
