import type { LoadedConfig } from '../../catalog/config.js'
import type { Outcome } from '../../model/outcome.js'
import { quoted } from '../../model/text.js'
import { failure } from '../failure.js'
import type { ActionCall } from './call.js'
import { runCommand } from './command.js'
import { outcomeOfFailure, runHandler } from './handler.js'

const STRAY_EVENTS = ['uncaughtException', 'unhandledRejection'] as const

/** Carries out a config module's actions, in a server or in a remote worker. */
export class ActionRunner {
  private readonly services = new Map<string, Promise<unknown>>()
  private guarding = false

  /** `onStray` hears of exceptions and rejections that nothing caught. Once a handler has run, they end no process. */
  constructor(
    private readonly config: LoadedConfig,
    private readonly onStray: (error: unknown) => void,
  ) {}

  /** Never rejects. After an abort it settles once the work has stopped. */
  run(code: string, call: ActionCall): Outcome | Promise<Outcome> {
    const action = this.config.actions.get(code)
    if (!action) return failure('INVALID_TARGET', `The config module has no action ${quoted(code)}.`, false)
    if ('command' in action) return runCommand(action, call, this.config.folder)
    if (!this.guarding && !this.config.isHosted) this.guard()
    const { handler, initializerGroup } = action
    if (initializerGroup === undefined) return runHandler(handler, call)
    return this.servicesOf(initializerGroup).then(
      (services) => runHandler(handler, call, services),
      (thrown: unknown) => outcomeOfFailure(thrown, call),
    )
  }

  close(): void {
    for (const event of STRAY_EVENTS) process.off(event, this.onStray)
  }

  // Tracing a stray error to its run would take async hooks, which slow every promise in the process.
  private guard(): void {
    this.guarding = true
    for (const event of STRAY_EVENTS) process.on(event, this.onStray)
  }

  private servicesOf(group: string): Promise<unknown> {
    let services = this.services.get(group)
    if (!services) {
      services = Promise.resolve().then(() => this.config.initializers.get(group)!())
      this.services.set(group, services)
      // A set-up that failed fails the attempts that waited for it, and the next attempt tries again.
      services.catch(() => this.services.delete(group))
    }
    return services
  }
}
