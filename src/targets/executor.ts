import type { Logger } from 'pino'
import type { LoadedConfig } from '../catalog/config.js'
import type { Clock } from '../db/clock/clock.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Outcome } from '../model/outcome.js'
import { Refusal } from '../model/refusal.js'
import type { OutboundTarget, Target } from '../model/target.js'
import { callOf } from './action/call-of-attempt.js'
import { ActionRunner } from './action/runner.js'
import { Changes } from './change/changes.js'
import type { Attempt, Executor } from './contract.js'
import { failure } from './failure.js'
import { attemptNotify } from './notify/kind.js'
import { CONNECTIONS_PER_ORIGIN } from './outbound/connections.js'
import { Sender } from './outbound/sender.js'
import { signRequest } from './outbound/signed-request.js'

export interface ExecutorParts {
  config: LoadedConfig
  configCache: ConfigCache
  clock: Clock
  dataDir: string
  commandConcurrency: number
  log: Logger
}

/** Changes that run no command still run git, and most hold a checkout. */
const OTHER_CHANGES = { key: 'changes', size: 64 }

function partsOf(queue: string): [kind: string, name: string] {
  const colon = queue.indexOf(':')
  return colon < 0 ? [queue, ''] : [queue.slice(0, colon), queue.slice(colon + 1)]
}

export function createExecutor({
  config,
  configCache,
  clock,
  dataDir,
  commandConcurrency,
  log,
}: ExecutorParts): Executor {
  const sender = new Sender(configCache, clock)
  const runner = new ActionRunner(config, (err) =>
    log.error({ err }, 'An error was not caught, probably one that a handler left behind. The server carries on.'),
  )
  const changes = new Changes(configCache, runner, dataDir, log)
  const commands = { key: 'commands', size: commandConcurrency }

  function carryOut(attempt: Attempt, target: Exclude<Target, OutboundTarget>): Promise<Outcome> | Outcome {
    switch (target.type) {
      case 'ACTION_CALL':
        return runner.run(target.action, callOf(attempt, attempt.input))
      case 'NOTIFY':
        return attemptNotify(target)
      case 'CHANGE':
        return changes.attempt(attempt, target)
      case 'WORKFLOW':
        return runner.run(target.inputsFrom!, callOf(attempt, attempt.input))
      case 'SLEEP':
        throw new Error('A sleep has no attempt.')
    }
  }

  function failureOf(err: unknown, attempt: Attempt): Outcome {
    if (err instanceof Refusal) return failure('INVALID_TARGET', err.message, false)
    log.error({ err, runId: attempt.run.id }, 'An attempt could not be carried out.')
    return failure('INTERNAL_ERROR', "The server could not carry out the attempt. The server's log says why.", true)
  }

  return {
    actions: [...config.actions.keys()],

    serves(queue) {
      const [kind, code] = partsOf(queue)
      if (kind !== 'action' && kind !== 'change') return true
      return config.actions.has(code) || (kind === 'change' && configCache.actions.get(code)?.kind === 'REMOTE')
    },

    poolOf(queue) {
      const [kind, code] = partsOf(queue)
      if (kind === 'http') return { key: queue, size: CONNECTIONS_PER_ORIGIN }
      if ('command' in (config.actions.get(code) ?? {})) return commands
      return kind === 'change' ? OTHER_CHANGES : null
    },

    prepare(attempt, at) {
      const { target } = attempt
      return target.type === 'OUTBOUND' ? signRequest(configCache, attempt, target, at) : null
    },

    attempt(attempt, done) {
      let outcome
      try {
        const { target } = attempt
        if (target.type === 'OUTBOUND') return sender.send(attempt, target, (settled) => done(attempt, settled))
        outcome = carryOut(attempt, target)
      } catch (err) {
        outcome = failureOf(err, attempt)
      }
      if (!(outcome instanceof Promise)) return done(attempt, outcome)
      outcome.then(
        (settled) => done(attempt, settled),
        (err: unknown) => done(attempt, failureOf(err, attempt)),
      )
    },

    async close() {
      runner.close()
      await Promise.all([sender.close(), changes.close()])
    },
  }
}
