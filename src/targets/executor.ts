import { SecretError } from '../catalog/secrets.js'
import { Refusal } from '../model/refusal.js'
import { ActionRunner } from './action/runner.js'
import type { Executor, Sent } from './contract.js'
import { failure } from './failure.js'
import type { ExecutorParts } from './kind.js'
import { KINDS } from './kinds.js'

const MESSAGE_TIMEOUT = 30_000

/** Hands each attempt to its kind. */
export function createExecutor(parts: Omit<ExecutorParts, 'runner'>): Executor {
  const { config, log } = parts
  const runner = new ActionRunner(config, (err) =>
    log.error({ err }, 'An error was not caught, probably one that a handler left behind. The server carries on.'),
  )
  const byType = new Map(
    KINDS.flatMap((kind) => (kind.executor ? [[kind.type, kind.executor({ ...parts, runner })]] : [])),
  )
  const executors = [...byType.values()]

  function executorOf(queue: string) {
    for (const executor of executors) if (executor.serves?.(queue)) return executor
    return undefined
  }

  function failureOf(err: unknown, id: string): Sent {
    // Its file may come back, and another server may have it.
    if (err instanceof SecretError) return failure('SECRET_ERROR', err.message, true)
    if (err instanceof Refusal) return failure('INVALID_TARGET', err.message, false)
    log.error({ err, runId: id }, 'An attempt could not be carried out.')
    return failure('INTERNAL_ERROR', "The server could not carry out the attempt. The server's log says why.", true)
  }

  return {
    actions: [...config.actions.keys()],

    serves: (queue) => executorOf(queue) !== undefined,

    poolOf: (queue) => executorOf(queue)?.poolOf?.(queue) ?? null,

    prepare(attempt, at) {
      const { target } = attempt
      return byType.get(target.type)!.prepare?.(attempt, target, at) ?? null
    },

    attempt(attempt, done) {
      let outcome
      try {
        const { target } = attempt
        outcome = byType.get(target.type)!.attempt(attempt, target, done)
      } catch (err) {
        outcome = failureOf(err, attempt.run.id)
      }
      if (!outcome) return
      if (!(outcome instanceof Promise)) return done(attempt, outcome)
      outcome.then(
        (settled) => done(attempt, settled),
        (err: unknown) => done(attempt, failureOf(err, attempt.run.id)),
      )
    },

    async sendMessage(endpoint, message, signal) {
      // Node 20 keeps a signal of AbortSignal.any for ever once it has a listener, and with it the whole request.
      const abort = new AbortController()
      const timer = setTimeout(() => abort.abort(), MESSAGE_TIMEOUT)
      signal?.addEventListener('abort', () => abort.abort(), { once: true })
      const sender = executors.find((executor) => executor.sendMessage)!
      const outcome = await sender.sendMessage!(endpoint, message, abort.signal).catch((err: unknown) =>
        failureOf(err, message.id),
      )
      clearTimeout(timer)
      if (outcome.kind === 'succeeded' || outcome.kind === 'failed') return outcome
      const why = signal?.aborted ? 'The server stopped.' : `No answer came within ${MESSAGE_TIMEOUT / 1000} seconds.`
      return failure('NETWORK_ERROR', why, true)
    },

    async close() {
      runner.close()
      await Promise.all(executors.map(async (executor) => executor.close?.()))
    },
  }
}
