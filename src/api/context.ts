import DataLoader from 'dataloader'
import type { Caller } from '../access/caller.js'
import type { App } from '../services/app.js'

/** What the resolvers of one request share. */
export interface Context {
  app: App
  caller: Caller
  /** Makes a signal that aborts when the client has gone away. One is dear, and few resolvers need it. */
  signal?: () => AbortSignal
  loaders?: Map<object, unknown>
}

export const createContext = (app: App, caller: Caller, signal?: () => AbortSignal): Context => ({
  app,
  caller,
  signal,
  loaders: undefined,
})

/**
 * Turns a service's batch form, which answers each key in order, into a function that loads one key. Its dataloader is
 * made when a request first needs it. It batches but does not cache, so a key may come twice, and neither a later
 * mutation of the request nor a later event of a subscription reads what has gone stale.
 */
export function defineLoader<Key, Value>(
  batch: (app: App, caller: Caller, keys: readonly Key[]) => Promise<readonly Value[]>,
): (context: Context, key: Key) => Promise<Value> {
  return (context, key) => {
    const loaders = (context.loaders ??= new Map())
    let loader = loaders.get(batch) as DataLoader<Key, Value> | undefined
    if (!loader) {
      loader = new DataLoader((keys) => batch(context.app, context.caller, keys), { cache: false })
      loaders.set(batch, loader)
    }
    return loader.load(key)
  }
}
