import { resolve } from 'node:path'
import type { CommandAction } from '../../catalog/config.js'
import { parseKeepingDigits } from '../../model/json-text.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import { quoted } from '../../model/text.js'
import { CANCELLED, failure } from '../failure.js'
import { type Exit, inheritedEnvironment, startGroup } from '../process-group.js'
import { openStandardStreams, type StandardStreams } from '../standard-streams.js'
import { type ActionCall, outcomeOfOutput, outputBytesOf } from './call.js'
import { logLines } from './output-lines.js'
import { Tail } from './tail.js'

const variablesOf = (call: ActionCall) => ({
  PUNCTUAL_RUN_ID: call.runId,
  PUNCTUAL_ORIGINAL_RUN_ID: call.originalRunId,
  PUNCTUAL_ACTIVITY_ID: call.activityId,
  PUNCTUAL_STEP_ID: call.stepId ?? undefined,
  PUNCTUAL_ATTEMPT: String(call.attempt),
  PUNCTUAL_SCHEDULED_AT: call.scheduledAt,
  PUNCTUAL_RUN_AS: call.runAs,
  PUNCTUAL_HEADERS: JSON.stringify(call.headers),
  TRACEPARENT: call.traceparent ?? undefined,
})

const lastLineOf = (text: string) => text.slice(text.trimEnd().lastIndexOf('\n') + 1).trim()

/** The JSON object or array that ends the standard output, from the last line that opens with a bracket. */
function printedJson(stdout: string): unknown {
  const start = Math.max(stdout.lastIndexOf('\n{'), stdout.lastIndexOf('\n[')) + 1
  if (!/[[{]/.test(stdout.charAt(start))) return null
  try {
    return parseKeepingDigits(stdout.slice(start))
  } catch {
    return null
  }
}

function outcomeOfExit({ code, signal }: Exit, stderr: string): Outcome {
  const how = signal ? `was ended by ${signal}` : `exited with code ${code}`
  const lastWords = lastLineOf(stderr)
  return failure(signal ?? `EXIT_${code}`, `The command ${how}${lastWords ? `: ${lastWords}` : '.'}`, true)
}

const notStarted = (why: string) => failure('COMMAND_NOT_STARTED', why, true)

export async function runCommand(action: CommandAction, call: ActionCall, configFolder: string): Promise<Outcome> {
  let streams
  try {
    streams = await openStandardStreams(action.stdin ?? `${JSON.stringify(call.input)}\n`)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return notStarted(
      `The command's pipes could not be made (${code}). Check that TMPDIR, or else /tmp, is writable, and that mkfifo is on PATH.`,
    )
  }
  return runOn(streams, action, call, configFolder)
}

async function runOn(
  streams: StandardStreams,
  action: CommandAction,
  call: ActionCall,
  configFolder: string,
): Promise<Outcome> {
  const [name = '', ...args] = action.command
  const cwd = resolve(call.checkoutDir ?? configFolder, action.cwd ?? '')
  const { control } = call
  // Twice the limit, so that an output somewhat too large is refused rather than overlooked.
  const stdout = new Tail(2 * outputBytesOf(call))
  const stderr = new Tail(LIMITS.textLength / 4)
  try {
    if (control.signal.aborted) return CANCELLED
    const group = startGroup(name.includes('/') ? resolve(configFolder, name) : name, args, {
      cwd,
      env: {
        ...(action.inheritEnv !== false && inheritedEnvironment()),
        PWD: cwd,
        ...variablesOf(call),
        ...action.env,
      },
      streams,
    })
    streams.release()
    control.onAbort(group.stop)
    const endLogs = [group.stdout, group.stderr].map((stream) => logLines(stream, (text) => control.log(text)))
    group.stdout.on('data', (chunk: string) => stdout.add(chunk))
    group.stderr.on('data', (chunk: string) => stderr.add(chunk))
    const exit = await group.ended
    for (const endLog of endLogs) endLog()
    if (control.signal.aborted) return CANCELLED
    return exit.code === 0 ? outcomeOfOutput(printedJson(stdout.take()), call) : outcomeOfExit(exit, stderr.take())
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return notStarted(
      `${quoted(name)} could not be started (${code}). Check that it exists and is executable, and that its working folder exists.`,
    )
  } finally {
    streams.close()
  }
}
