import { expect } from 'vitest'

const ERRORS = 'userErrors { code field message }'
const BULK = `count refused message cursor ${ERRORS}`
export const RETRIED = `id cause status reason message scheduledAt occurrenceCount input output attempt activityRevision
  originalRunId commitSha workflowVersion stepId retryOf { id } retriedBy { id }`

/** Retrying and the bulk calls, with one token. Each gives the payload, refused or not. */
export function retryingOn({ gql }, token?) {
  const ask = async (text, variables) => Object.values(await gql(text, variables, token))[0]
  const onRuns =
    (field) =>
    (filter, more = {}) =>
      ask(
        `mutation ($filter: RunFilter!, $after: String, $dryRun: Boolean) {
        ${field}(filter: $filter, after: $after, dryRun: $dryRun) { ${BULK} } }`,
        { filter, ...more },
      )
  const retryRun = (id) =>
    ask(
      `mutation ($id: ID!) { retryRun(id: $id) {
        run { ${RETRIED} } deduplicated confirmation { id operation retryOf { id } } ${ERRORS} } }`,
      { id },
    )
  return {
    retryRun,
    /** The new run. */
    async retry(id) {
      const { run, ...rest } = await retryRun(id)
      expect(rest).toEqual({ deduplicated: false, confirmation: null, userErrors: [] })
      return run
    },
    retryRuns: onRuns('retryRuns'),
    cancelRuns: onRuns('cancelRuns'),
    setEnabledMany: (filter, enabled, more = {}) =>
      ask(
        `mutation ($filter: ScheduledActivityFilter!, $enabled: Boolean!, $until: DateTime, $note: String, $after: String, $dryRun: Boolean) {
          setEnabledMany(filter: $filter, enabled: $enabled, until: $until, note: $note, after: $after, dryRun: $dryRun) { ${BULK} } }`,
        { filter, enabled, ...more },
      ),
  }
}

/** Each call's payload, from following the cursor. */
export async function allCalls(call, between = async () => {}) {
  const payloads = [await call({})]
  while (payloads.at(-1).cursor) {
    await between()
    payloads.push(await call({ after: payloads.at(-1).cursor }))
  }
  expect(payloads.flatMap(({ userErrors }) => userErrors)).toEqual([])
  return payloads
}

export const totalOf = (payloads, field = 'count') => payloads.reduce((sum, payload) => sum + payload[field], 0)
