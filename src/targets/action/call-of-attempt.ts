import { ownerOf } from '../../model/definition.js'
import type { Json } from '../../model/json.js'
import { originalRunIdOf } from '../../model/lineage.js'
import { burstInstant } from '../burst-instant.js'
import type { Attempt } from '../contract.js'
import type { ActionCall } from './call.js'

const scheduledText = burstInstant()

export function callOf(attempt: Attempt, input: Json, checkoutDir?: string): ActionCall {
  const { run, definition } = attempt
  return {
    input,
    runId: run.id,
    originalRunId: originalRunIdOf(run),
    activityId: run.activityId,
    stepId: run.stepId,
    attempt: attempt.number,
    scheduledAt: scheduledText(run.scheduledAt),
    runAs: ownerOf(definition),
    agentId: definition.agentId ?? null,
    conversationId: definition.conversationId ?? null,
    metadata: definition.metadata ?? null,
    headers: attempt.headers,
    traceparent: attempt.traceparent,
    checkoutDir,
    control: attempt,
  }
}
