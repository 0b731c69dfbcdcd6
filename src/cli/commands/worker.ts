import { loadConfig } from '../../catalog/config-module.js'
import type { ActionOptions } from '../../catalog/config.js'
import { isPassing } from '../../client/errors.js'
import { type Client, PunctualError, type WorkContext } from '../../client/index.js'
import { backOff } from '../../client/waiting.js'
import type { Json } from '../../model/json.js'
import { checkPlatform } from '../../model/platform.js'
import { quoted } from '../../model/text.js'
import type { ActionCall } from '../../targets/action/call.js'
import { ActionRunner } from '../../targets/action/runner.js'
import { connect, variable } from '../connect.js'
import { stopSignal } from '../stop-signal.js'
import { note, oneLine, type Output, printEvent } from '../terminal.js'

function callOf(input: unknown, { signal, log, progress, metadata, ...facts }: WorkContext): ActionCall {
  const onAbort = (listener: (reason: Error) => void) => {
    if (signal.aborted) listener(signal.reason)
    else signal.addEventListener('abort', () => listener(signal.reason))
  }
  const control = { signal, isAborted: () => signal.aborted, onAbort, log, progress }
  return { ...facts, input: input as Json, metadata: metadata as Json, control }
}

/** With a worker's token, which may not, an admin has done it. */
async function register(client: Client, actions: [string, ActionOptions][], signal: AbortSignal): Promise<void> {
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      for (const [code, { description, inputSchema, requires, deprecated, groups }] of actions) {
        await client.registerAction({ code, description, inputSchema, requires, deprecated, groups })
      }
      return
    } catch (error) {
      if (error instanceof PunctualError && error.code === 'FORBIDDEN') return
      if (!isPassing(error)) throw error
      if (failures === 0) note(`${(error as Error).message} Trying again…`)
      await backOff(failures, signal)
    }
  }
}

export async function worker(options: Output & { config?: string; action?: string[]; concurrency: number }) {
  checkPlatform()
  const signal = stopSignal()
  const config = await loadConfig(options.config ?? variable('PUNCTUAL_CONFIG'))
  const codes = options.action ?? [...config.actions.keys()]
  if (codes.length === 0)
    throw new Error(
      'There are no actions to carry out. Declare some in ./punctual.config.js, or name a module with --config.',
    )
  const declared = codes.map((code): [string, ActionOptions] => {
    const action = config.actions.get(code)
    if (action) return [code, action]
    throw new Error(`The config module has no action ${quoted(code)}. It has ${[...config.actions.keys()].join(', ')}.`)
  })
  const client = await connect()
  await register(client, declared, signal)

  const runner = new ActionRunner(config, (error) => note(`A handler left an error behind: ${String(error)}`))
  const handlerOf = (action: string) => async (input: unknown, context: WorkContext) => {
    const { runId, attempt } = context
    const outcome = await runner.run(action, callOf(input, context))
    const error = outcome.kind === 'failed' ? outcome.error : null
    printEvent(options, { runId, action, attempt, outcome: outcome.kind, error }, () =>
      oneLine(`${runId}  ${action}  attempt ${attempt} ${outcome.kind}${error ? `: ${error.message}` : ''}`),
    )
    if (outcome.kind === 'succeeded') return outcome.output
    if (outcome.kind !== 'failed') throw context.signal.reason
    throw Object.assign(new Error(outcome.error.message), { name: outcome.error.type, retryable: outcome.retryable })
  }
  signal.addEventListener('abort', () => note('Stopping: attempts in flight have 25 s to finish.'))
  note(`Working on ${codes.join(', ')}, ${options.concurrency} at a time.`)
  await client.work({
    actions: Object.fromEntries(codes.map((code) => [code, handlerOf(code)])),
    concurrency: options.concurrency,
    signal,
    onError: ({ message }) => note(message),
  })
  // A handler may have left a timer or a socket open.
  process.exit(0)
}
