import { type BulkOptions, toTheEnd } from './bulk.js'
import { accepted, PunctualError } from './errors.js'
import * as operations from './generated/operations.js'
import type * as Schema from './generated/schema.js'
import { type Arguments, type Endpoint, type Fetch, post, type Request, type TypedDocument } from './http.js'
import { scheduling } from './schedule.js'
import { type ConnectionState, SharedSocket } from './socket.js'
import { type SubscribeOptions, Subscription } from './subscription.js'
import { work, type WorkOptions } from './worker.js'

export interface ClientOptions {
  /** The server's address, such as http://127.0.0.1:4000, with or without /graphql. */
  url: string | URL
  /** A function is asked before each request and each connection, which suits a JWT that is renewed. */
  token: string | (() => string | Promise<string>)
  /** In place of the global one. */
  fetch?: Fetch
}

/** The one root field of a subscription's result. */
type EventOf<Result> = Result[Exclude<keyof Result, '__typename'>] & { cursor: string }

export type Client = ReturnType<typeof createClient>

function endpointOf({ url: given, token, fetch }: ClientOptions): Endpoint {
  const url = URL.canParse(String(given)) ? new URL(given) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const cure = 'Give one such as http://127.0.0.1:4000, with no user name or password.'
    throw new PunctualError('BAD_REQUEST', `The server's URL cannot be used. ${cure}`)
  }
  url.pathname = url.pathname.replace(/(\/graphql)?\/*$/, '/graphql')
  url.hash = ''
  return {
    url,
    fetch,
    async authorization() {
      const secret = (typeof token === 'function' ? await token() : token)?.trim()
      if (/^[ -~]+$/.test(secret ?? '')) return `Bearer ${secret}`
      throw new PunctualError('UNAUTHENTICATED', 'The token is missing, or holds characters that no token has.')
    },
  }
}

export function createClient(options: ClientOptions) {
  const endpoint = endpointOf(options)
  const socket = new SharedSocket(endpoint)
  // Requests wait for these, so that a subscription hears of whatever this client does after making it.
  const starting = new Set<Promise<unknown>>()

  const request: Request = async (document, ...[variables, { signal } = {}]) => {
    if (starting.size > 0) await Promise.allSettled(starting)
    return (await post(endpoint, document.toString(), variables, signal)) as never
  }

  async function eventCursor(signal: AbortSignal): Promise<string> {
    const asked = post(endpoint, operations.EventCursorDocument.toString(), {}, signal)
    starting.add(asked)
    return ((await asked.finally(() => starting.delete(asked))) as operations.EventCursorQuery).eventCursor
  }

  /** Yields the subscription's root field. The document passes `$after` as `after`, and selects `cursor`. */
  function subscribe<Result = Record<string, Record<string, unknown>>, Variables = Record<string, unknown>>(
    document: TypedDocument<Result, Variables>,
    ...[variables, start]: Arguments<NoInfer<Variables>, SubscribeOptions>
  ): Subscription<EventOf<Result>> {
    return new Subscription({ socket, eventCursor }, document.toString(), { ...variables }, start ?? {})
  }

  /** Sends a mutation, and throws its refusal. */
  async function mutate<Payload extends { userErrors: operations.RefusalFragment[] }, Variables>(
    document: TypedDocument<Record<string, Payload>, Variables>,
    variables: NoInfer<Variables>,
  ) {
    const data = await request(document, ...([variables] as Arguments<Variables, never>))
    return accepted(Object.values(data)[0]!)
  }

  /** A page whose outputs are too large for one answer is asked for again, shorter. */
  async function runs(page: operations.RunsQueryVariables = {}): Promise<operations.RunsQuery['runs']> {
    try {
      return (await request(operations.RunsDocument, page)).runs
    } catch (error) {
      const first = page.first ?? 50
      if (!(error instanceof PunctualError && error.code === 'TOO_LARGE') || first <= 1 || first > 1000) throw error
      return runs({ ...page, first: Math.ceil(first / 4) })
    }
  }

  return {
    /** Sends any query or mutation. Top-level errors are thrown; `userErrors` are part of the result. */
    request,
    subscribe,

    get connectionState(): ConnectionState {
      return socket.state
    },
    /** Tells of each change of `connectionState`, until the function that it returns is called. */
    onConnectionState(listener: (state: ConnectionState) => void): () => void {
      socket.listeners.add(listener)
      return () => void socket.listeners.delete(listener)
    },

    activity: async (id: string) => (await request(operations.ActivityDocument, { id })).scheduledActivity,
    activities: async (page?: operations.ActivitiesQueryVariables) =>
      (await request(operations.ActivitiesDocument, page)).scheduledActivities,
    run: async (id: string) => (await request(operations.RunDocument, { id })).run,
    runs,
    alerts: async (page: operations.AlertsQueryVariables = {}) =>
      (await request(operations.AlertsDocument, page)).alerts,
    explain: async (id: string, at: string) => (await request(operations.ExplainDocument, { id, at })).explain,
    previewSchedule: (input: Schema.PreviewScheduleInput) => mutate(operations.PreviewScheduleDocument, { input }),

    ...scheduling(request),
    createActivity: async (input: Schema.CreateScheduledActivityInput) =>
      (await mutate(operations.CreateActivityDocument, { input })).scheduledActivity!,
    updateActivity: async (id: string, input: Schema.UpdateScheduledActivityInput) =>
      (await mutate(operations.UpdateActivityDocument, { id, input })).scheduledActivity!,
    setEnabled: async (id: string, enabled: boolean, more?: { until?: string; note?: string }) =>
      (await mutate(operations.SetEnabledDocument, { id, enabled, ...more })).scheduledActivity!,
    /** An agent gets a `confirmation` in place of the activity. */
    deleteActivity: (id: string) => mutate(operations.DeleteActivityDocument, { id }),
    applyActivities: async (input: Schema.ApplyScheduledActivitiesInput) =>
      (await mutate(operations.ApplyActivitiesDocument, { input })).changes,
    /** The same, and also says what became of the input's nodes, calendars, endpoints and workflows. */
    apply: (input: Schema.ApplyScheduledActivitiesInput) => mutate(operations.ApplyActivitiesDocument, { input }),
    /** An agent gets a `confirmation` in place of the run. */
    runNow: (id: string, more?: { input?: unknown; idempotencyKey?: string }) =>
      mutate(operations.RunNowDocument, { id, ...more }),
    approvals: async (page?: operations.ApprovalsQueryVariables) =>
      (await request(operations.ApprovalsDocument, page)).approvals,
    answerApproval: async (id: string, approve: boolean, more?: { note?: string }) =>
      (await mutate(operations.AnswerApprovalDocument, { id, approve, ...more })).approval!,
    cancelRun: async (id: string) => (await mutate(operations.CancelRunDocument, { id })).run!,
    /** An agent gets a `confirmation` in place of the run. */
    retryRun: (id: string) => mutate(operations.RetryRunDocument, { id }),
    backfill: (id: string, range: { from: string; to: string; dryRun?: boolean }) =>
      mutate(operations.BackfillDocument, { id, ...range }),
    retryRuns: (filter: Schema.RunFilter, options?: BulkOptions) =>
      toTheEnd((place) => mutate(operations.RetryRunsDocument, { filter, ...place }), options),
    cancelRuns: (filter: Schema.RunFilter, options?: BulkOptions) =>
      toTheEnd((place) => mutate(operations.CancelRunsDocument, { filter, ...place }), options),
    setEnabledMany: (
      filter: Schema.ScheduledActivityFilter,
      enabled: boolean,
      { until, note, ...options }: BulkOptions & { until?: string; note?: string } = {},
    ) =>
      toTheEnd(
        (place) => mutate(operations.SetEnabledManyDocument, { filter, enabled, until, note, ...place }),
        options,
      ),
    publishEvent: (input: Schema.PublishEventInput) => mutate(operations.PublishEventDocument, { input }),
    registerAction: async (input: Schema.RegisterActionInput) =>
      (await mutate(operations.RegisterActionDocument, { input })).action!,

    runEvents: (filter?: Schema.RunEventFilter, start?: SubscribeOptions) =>
      subscribe(operations.RunEventsDocument, { filter }, start),
    activityEvents: (filter?: Schema.ScheduledActivityFilter, start?: SubscribeOptions) =>
      subscribe(operations.ActivityEventsDocument, { filter }, start),
    notifications: (start?: SubscribeOptions) => subscribe(operations.NotificationsDocument, {}, start),

    /** Carries out remote actions until `signal` aborts. Rejects when the server refuses the worker. */
    work: (workOptions: WorkOptions) => work(request, workOptions),
  }
}
