// The end of a followed activity's run, as a trigger event. Pure.
import { principalOf } from '../access/caller.js'
import type { Credentials } from '../access/credentials.js'
import { type Ownership, sees } from '../access/visibility.js'
import type { TriggerEvent } from '../db/entities/messages.js'
import type { Run } from '../db/entities/run.js'
import type { After, Definition } from '../model/definition.js'
import type { RunStatus } from '../model/enums.js'
import { codesOf } from '../model/node-path.js'
import { roughSize } from '../model/rough-size.js'

/** The identity of a published event is a digest, so none can pass for a run's end. */
const RUN_END = 'run:'

const sourceOf = (activityId: string) => `activity:${activityId}`
const typeOf = (status: RunStatus) => `run.${status.toLowerCase()}`

/** It has its run's id. Its followers are found as it is stored, so it needs no matching. */
export const endOfRun = (run: Run, { createdBy, nodePath }: Definition): TriggerEvent => ({
  id: run.id,
  publisher: createdBy,
  reachesAll: true,
  identity: RUN_END + run.id,
  projectCode: codesOf(nodePath).project,
  source: sourceOf(run.activityId),
  sourceEventId: run.id,
  type: typeOf(run.status),
  payload: run.output,
  bytes: roughSize(run.output),
  matched: true,
  isAwaited: null,
  endedWait: null,
  deliveryCount: 1,
  receivedAt: run.finishedAt!,
})

export const isRunEnd = ({ identity }: TriggerEvent) => identity.startsWith(RUN_END)

export const followsEnd = ({ sourceId, on }: After, { source, type }: TriggerEvent) =>
  source === sourceOf(sourceId) && on.some((status) => typeOf(status) === type)

/** A follower's runs show its source's outputs, so its user and its agent must see the source. They are loaded. */
export function seesSource(credentials: Credentials, follower: Definition, source: Ownership | undefined): boolean {
  const principal = principalOf(credentials, follower)
  return principal !== null && source !== undefined && sees(principal, source)
}
