import { QueryCache, QueryClient } from '@tanstack/react-query'
import { v4 as uuid } from 'uuid'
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

const NO_ANSWER = 'The server did not answer, so this may or may not have been done. Try it again.'

/** Sends a mutation and throws its refusal. Then the page reads everything again, since not every change has an event. */
export async function mutate<Payload extends { userErrors: RefusalFragment[] }, Variables extends object>(
  document: TypedDocument<{ result: Payload }, Variables>,
  variables: NoInfer<Variables>,
) {
  try {
    return accepted((await request(document, variables)).result)
  } catch (error) {
    noticeRefusedToken(error)
    throw error instanceof PunctualError && error.code === 'UNREACHABLE'
      ? new PunctualError(error.code, NO_ANSWER)
      : error
  } finally {
    void queries.invalidateQueries()
  }
}

/** The keys of the calls that have had no answer yet. */
const unanswered = new Map<string, string>()

/** As `mutate`, with an idempotency key that stays the same until this very call has had an answer. */
export async function mutateOnce<
  Payload extends { userErrors: RefusalFragment[] },
  Variables extends { idempotencyKey: string },
>(document: TypedDocument<{ result: Payload }, Variables>, variables: NoInfer<Omit<Variables, 'idempotencyKey'>>) {
  const call = JSON.stringify([document.toString(), variables])
  const idempotencyKey = unanswered.get(call) ?? uuid()
  unanswered.set(call, idempotencyKey)
  const payload = await mutate(document, { ...variables, idempotencyKey } as Variables)
  unanswered.delete(call)
  return payload
}

/** `client.request` for callers whose variables are generic. */
export const request = <Result, Variables extends object>(
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  signal?: AbortSignal,
) => client.request(document.toString(), variables as Record<string, unknown>, { signal }) as Promise<Result>
