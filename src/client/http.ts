import { fromServerErrors, PunctualError, type ServerError } from './errors.js'

/** What GraphQL Code Generator writes with `documentMode: string`. A plain string is one too. */
export interface TypedDocument<Result, Variables> {
  toString(): string
  __apiType?: (variables: Variables) => Result
}

export interface RequestOptions {
  signal?: AbortSignal
}

/** Variables can be left out when none is required. */
export type Arguments<Variables, Options> =
  Record<string, never> extends Variables
    ? [variables?: Variables, options?: Options]
    : [variables: Variables, options?: Options]

export type Request = <Result = unknown, Variables = Record<string, unknown>>(
  document: TypedDocument<Result, Variables>,
  ...rest: Arguments<NoInfer<Variables>, RequestOptions>
) => Promise<Result>

export interface Answer {
  data?: unknown
  errors?: readonly ServerError[]
}

/** As much of `fetch` as the client uses. */
export type Fetch = (
  url: URL,
  init: { method: string; headers: Record<string, string>; body: string; signal?: AbortSignal },
) => Promise<{ status: number; json(): Promise<unknown> }>

export interface Endpoint {
  url: URL
  fetch?: Fetch
  authorization(): Promise<string>
}

/** JSON.stringify would send a null in its place. */
function finiteOnly(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || Number.isFinite(value)) return value
  throw new PunctualError('INVALID', `${key}: ${value} cannot be kept as a number. Write it as a string.`)
}

export async function post(endpoint: Endpoint, query: string, variables: unknown, signal?: AbortSignal) {
  const { url } = endpoint
  const unreachable = (why: string) =>
    new PunctualError('UNREACHABLE', `No Punctual server answers at ${url.origin}${url.pathname}: ${why}.`)
  const body = JSON.stringify({ query, variables }, finiteOnly)
  const headers = { 'content-type': 'application/json', authorization: await endpoint.authorization() }
  let response: Awaited<ReturnType<Fetch>> | undefined
  let answer: Answer | null
  try {
    response = await (endpoint.fetch ?? fetch)(url, { method: 'POST', headers, body, signal })
    answer = (await response.json()) as Answer | null
  } catch (error) {
    signal?.throwIfAborted()
    if (response) throw unreachable(`the answer, with status ${response.status}, is not JSON`)
    const { message, code } = ((error as Error).cause ?? error) as { message?: string; code?: string }
    throw unreachable(message || code || 'the request failed')
  }
  if (answer?.errors?.length) throw fromServerErrors(answer.errors)
  if (!answer?.data) throw unreachable(`the answer, with status ${response.status}, is not GraphQL`)
  return answer.data
}
