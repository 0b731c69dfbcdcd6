export type { CancelOptions, ScheduleOptions } from '../authoring/schedule-options.js'
export { type Client, type ClientOptions, createClient } from './client.js'
export { accepted, PunctualError } from './errors.js'
export type {
  ActivitySummaryFragment as ActivitySummary,
  RunSummaryFragment as RunSummary,
} from './generated/operations.js'
export type * from './generated/schema.js'
export type { Fetch, RequestOptions, TypedDocument } from './http.js'
export type { ConnectionState } from './socket.js'
export type { SubscribeOptions, Subscription } from './subscription.js'
export type { WorkContext, WorkHandler } from './leased-attempt.js'
export type { WorkOptions } from './worker.js'
export type { BulkOptions, BulkTotal } from './bulk.js'
