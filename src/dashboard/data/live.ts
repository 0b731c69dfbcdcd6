// How views stay current. An event is only an invalidation: a view reads its page, waits for the first event after the cursor
// from before that reading, and reads again. So it misses nothing, and neither its memory nor its traffic grows with
// the rate of events or the length of an outage.
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query'
import { useEffect } from 'react'
import type { TypedDocument } from '../../client/index.js'
import { pause } from '../../client/waiting.js'
import {
  ActivityInvalidationDocument,
  NotificationInvalidationDocument,
  PresentDocument,
  RunInvalidationDocument,
  type RunEventFilter,
  type RunEventType,
} from '../generated/operations.js'
import { client, queries, request, token } from './client.js'
import { setClock } from './clock.js'

export const CHANGES_OF_STATUS: RunEventType[] = [
  ...(['FIRED', 'STARTED', 'RETRYING', 'CANCELLING'] as const),
  ...(['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'SKIPPED', 'REJECTED'] as const),
]

export interface Watch {
  runs?: RunEventFilter
  activities?: true
  notifications?: true
}

export const RUNS: Watch = { runs: { types: CHANGES_OF_STATUS } }
export const ACTIVITIES: Watch = { activities: true }
export const EVERYTHING: Watch = { ...RUNS, ...ACTIVITIES }

export interface LiveOptions {
  watch?: Watch
  /** The least time from one reading to the next. */
  pace?: number
  /** Also reads this often, for what changes with no event. A view that watches nothing does so by default. */
  poll?: number
  /** Reads once, and then for no reason at all. */
  still?: boolean
  /** Shows the last answer while that to new variables is on its way. */
  keep?: boolean
  enabled?: boolean
}

export interface Live<Data> extends Pick<UseQueryResult, 'error' | 'isPlaceholderData'> {
  data: Data | undefined
}

const USUAL_PACE = 500
export const USUAL_POLL = 3000
/** A view rests this many times as long as its reading took, so that open tabs never take a busy server's time. */
const REST = 8
const LONGEST_REST = 15_000

const restAfter = (took: number, least: number) => Math.max(least, Math.min(took * REST, LONGEST_REST))

let present: Promise<string> | undefined

/** Views that read together share one question: a cursor that is a little old is still safe. */
function readCursor(): Promise<string> {
  const askedAt = Date.now()
  return (present ??= client
    .request(PresentDocument)
    .then(({ eventCursor, serverTime }) => {
      setClock(serverTime, askedAt)
      return eventCursor
    })
    .finally(() => (present = undefined)))
}

const OPENING_MS = 2000
/** Asked for before anything is drawn, so that the first reading of each view that opens with the page need not wait. */
export const opening = { until: performance.now() + OPENING_MS, cursor: token ? readCursor().catch(() => null) : null }

async function cursorFor(key: unknown[]): Promise<string> {
  const isOpening = performance.now() < opening.until && queries.getQueryData(key) === undefined
  return (isOpening ? await opening.cursor : null) ?? readCursor()
}

async function firstEvent({ runs, activities, notifications }: Watch, after: string, signal: AbortSignal) {
  const invalidations = [
    runs && client.subscribe(RunInvalidationDocument, { filter: runs }, { after, signal }),
    activities && client.subscribe(ActivityInvalidationDocument, {}, { after, signal }),
    notifications && client.subscribe(NotificationInvalidationDocument, {}, { after, signal }),
  ].filter((invalidation) => invalidation !== undefined)
  // A failure rings too. Reading again gives a fresh cursor in place of an expired one, or shows the error.
  await Promise.race(invalidations.map((invalidation) => invalidation.next())).catch(() => pause(USUAL_PACE, signal))
  for (const invalidation of invalidations) void invalidation.return()
}

export function useLoad<Data>(
  key: unknown[],
  load: (signal: AbortSignal) => Promise<Data>,
  { watch, pace = USUAL_PACE, poll = watch ? undefined : USUAL_POLL, still, keep, enabled = true }: LiveOptions = {},
): Live<Data> {
  const query = useQuery({
    queryKey: key,
    async queryFn({ signal }) {
      const asking = cursorFor(key)
      // A view that watches nothing needs only the server's time, which may come alongside its data.
      const cursor = watch ? await asking : null
      const began = performance.now()
      const [data] = await Promise.all([load(signal), asking])
      return { data, cursor, began, took: performance.now() - began }
    },
    refetchInterval: ({ state }) => !still && poll !== undefined && restAfter(state.data?.took ?? 0, poll),
    staleTime: still ? 'static' : 0,
    placeholderData: keep ? keepPreviousData : undefined,
    enabled,
  })
  const { data: reading, isPlaceholderData, refetch } = query

  useEffect(() => {
    if (!watch || still || !reading || isPlaceholderData || !enabled) return
    const { cursor, began, took } = reading
    const left = new AbortController()
    void (async () => {
      if (cursor !== null) await firstEvent(watch, cursor, left.signal)
      await pause(began + restAfter(took, pace) - performance.now(), left.signal)
      // A hidden tab reads again when it is shown.
      if (!left.signal.aborted && !document.hidden) await refetch({ cancelRefetch: false })
    })()
    return () => left.abort()
  }, [reading, isPlaceholderData, enabled, still, pace, JSON.stringify(watch)])

  return { data: reading?.data, error: query.error ?? query.failureReason, isPlaceholderData }
}

export const useLive = <Result, Variables extends object>(
  document: TypedDocument<Result, Variables>,
  variables: NoInfer<Variables>,
  options?: LiveOptions,
) => useLoad([document.toString(), variables], (signal) => request(document, variables, signal), options)
