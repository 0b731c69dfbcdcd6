// Publishing and running workflows on Punctual.
import { now, until } from './clock.mjs'
import { awaitHits, latenessOf } from './firing.mjs'
import { times } from './lists.mjs'

const PUBLISH = `mutation ($input: PublishWorkflowInput!) {
  publishWorkflow(input: $input) { workflow { version } userErrors { message } }
}`
export const RUN_NOW = `mutation ($id: ID!, $input: JSON) {
  runNow(id: $id, input: $input) { run { id } userErrors { message } }
}`

export const noteStep = (id, n) => ({ id, target: { actionCall: { action: 'bench.note', input: { n } } } })

export const publish = (server, code, steps) => server.ask(PUBLISH, { input: { code, steps } })

/**
 * Runs an activity that notes each of the `count` numbers from `first`. Resolves to when each was noted and when the run
 * was recorded as succeeded, in milliseconds from the request.
 */
export async function runToEnd(trial, server, id, { first, count }) {
  const at = now()
  const { run } = await server.ask(RUN_NOW, { id, input: { first, count } })
  const ended = 'select status from run_history where id = $1'
  await until(() => server.database.value(ended, [run.id]))
  const took = now() - at
  trial.expect('the run', await server.database.value(ended, [run.id]), 'SUCCEEDED')
  const items = times(count, (index) => ({ n: first + index, at }))
  return { took, noted: await latenessOf(trial, [server], items) }
}

/** Punctual's `runWorkflows` and `countWorkflows`, for workflows of so many steps. */
export async function withWorkflows(server, length) {
  const steps = times(length, (index) => noteStep(`step-${index}`, `{{ input.${index} }}`))
  await publish(server, 'steps', steps)
  const id = await server.addManualActivity({ target: { workflow: { code: 'steps', inputsFrom: 'bench.echo' } } })
  const succeeded =
    "select count(*)::int from run_history where step_id is null and parent_id is not null and status = 'SUCCEEDED'"
  return {
    async runWorkflows(inputs) {
      const { run } = await server.ask(RUN_NOW, { id, input: inputs })
      await awaitHits([server], inputs.length * length)
      await until(() => server.database.value('select true from run_history where id = $1', [run.id]))
    },
    countWorkflows: () => server.database.value(succeeded),
  }
}
