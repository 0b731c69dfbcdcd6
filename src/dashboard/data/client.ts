import { QueryCache, QueryClient } from '@tanstack/react-query'
import { isPassing } from '../../client/errors.js'
import { accepted, createClient, PunctualError, type TypedDocument } from '../../client/index.js'
import { forgetToken, readToken, reloadOnSignIn } from '../../playground/token.js'
import type { RefusalFragment } from '../generated/operations.js'
import { createStore } from '../store.js'

export const token = readToken()
reloadOnSignIn()

export const client = createClient({ url: location.origin, token: token ?? '' })

/** The server does not, or no longer, accept the token. */
export const refused = createStore(false)

export function noticeRefusedToken(error: unknown): void {
  if (!(error instanceof PunctualError && error.code === 'UNAUTHENTICATED')) return
  // Another tab may have signed in afresh meanwhile.
  if (readToken() === token) forgetToken()
  refused.set(true)
}

export function signOut(): void {
  forgetToken()
  location.assign('/')
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError: noticeRefusedToken }),
  defaultOptions: {
    queries: {
      // A server on the same machine answers with no network at all.
      networkMode: 'always',
      retry: (_failures, error) => isPassing(error),
      retryDelay: 2000,
      gcTime: 30_000,
    },
  },
})

/** Sends a mutation and throws its refusal. Then the page reads everything again, since not every change has an event. */
export async function mutate<Payload extends { userErrors: RefusalFragment[] }, Variables extends object>(
  document: TypedDocument<{ result: Payload }, Variables>,
  variables: NoInfer<Variables>,
) {
  try {
    return accepted((await request(document, variables)).result)
  } catch (error) {
    noticeRefusedToken(error)
    throw error
  } finally {
    void queries.invalidateQueries()
  }
}

/** `client.request` for callers whose variables are generic. */
export const request = <Result, Variables extends object>(
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
) => client.request(document.toString(), variables as Record<string, unknown>, { signal }) as Promise<Result>
