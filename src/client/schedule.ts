import {
  activityInputOf,
  type CancelOptions,
  inCallersWords,
  readArguments,
  readCancelKey,
  type Schedulable,
  type ScheduleOptions,
} from '../authoring/schedule-options.js'
import { accepted, PunctualError } from './errors.js'
import { ApplyActivitiesDocument, CreateActivityDocument, ServerTimeDocument } from './generated/operations.js'
import type { ApplyScheduledActivitiesInput } from './generated/schema.js'
import type { Request } from './http.js'

function reword(error: unknown): never {
  throw error instanceof PunctualError && error.userErrors[0] ? inCallersWords(error.userErrors[0]) : error
}

export function scheduling(request: Request) {
  const apply = async (input: ApplyScheduledActivitiesInput) =>
    accepted((await request(ApplyActivitiesDocument, { input })).applyScheduledActivities).changes

  async function save(call: Awaited<ReturnType<typeof readArguments>>): Promise<string> {
    // This machine's clock may be wrong.
    const now = call.options.in == null ? NaN : Date.parse((await request(ServerTimeDocument)).serverTime)
    const input = activityInputOf(call, now)
    if (input.key != null) return (await apply({ activities: [input] }))[0]!.id!
    return accepted((await request(CreateActivityDocument, { input })).createScheduledActivity).scheduledActivity!.id
  }

  return {
    /** Schedules an action, in place of what has the same `key`. Gives the activity's id. */
    async schedule<Input>(action: Schedulable<Input>, input: NoInfer<Input>, options: ScheduleOptions) {
      return { id: await save(await readArguments(action, input, options)).catch(reword) }
    },

    /** Deletes what was scheduled with this key, and says whether there was any. */
    async cancel(key: string, { nodePath }: CancelOptions = {}): Promise<boolean> {
      const input = { activities: [], pruneNodePath: nodePath ?? '/projects/default', pruneKeys: [readCancelKey(key)] }
      return (await apply(input).catch(reword)).length > 0
    },
  }
}
