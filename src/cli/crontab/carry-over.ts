import { createHash } from 'node:crypto'
import type { CreateScheduledActivityInput } from '../../client/index.js'
import { quoted } from '../../model/text.js'
import { TimeError } from '../../time/time-error.js'
import { canonicalZone } from '../../time/zone.js'
import { type Remark, Slips } from '../user-file.js'
import { type Account, isOwnName, otherAccount } from './accounts.js'
import { type CrontabLine, LineError, readLine } from './lines.js'
import { schedulingsOf } from './schedules.js'

export interface CronCommand {
  code: string
  command: string
  stdin: string
  /** The crontab's, as they stand at this line. */
  variables: Record<string, string>
  /** Absent: the user that runs the server. */
  account?: Account
}

/** Cron lets runs overlap, never makes up for one that it missed, and sets no time limit. */
const AS_CRON_DOES = {
  allowParallelExecution: true,
  missedRunPolicy: 'SKIP',
  execution: { startToCloseTimeout: '365d' },
} as const

/** Named for its program. The digest keeps it apart from other lines, also those of another crontab. */
function keyOf({ timing, user, command, stdin }: CrontabLine & { kind: 'entry' }): string {
  const program = /^(?:cd \S+\s*(?:&&|;)\s*|\w+=\S*\s+)*(\S*)/.exec(command.trim())![1]!.split('/').pop()!
  const stem =
    program
      .replace(/\.\w+$/, '')
      .match(/[a-z\d]+/gi)
      ?.join('-')
      .slice(0, 40) ?? 'command'
  const digest = createHash('sha256')
    .update(JSON.stringify([timing.toUpperCase(), user, command, stdin]))
    .digest('hex')
  return `${stem.toLowerCase()}-${digest.slice(0, 6)}`
}

class Crontab {
  readonly commands: CronCommand[] = []
  readonly activities: CreateScheduledActivityInput[] = []
  private readonly keys = new Set<string>()
  private variables: Record<string, string> = {}
  private timeZone: string
  private jitter?: string

  constructor(private readonly machineZone: string) {
    this.timeZone = machineZone
  }

  /** Returns what the user should know of it. */
  set(name: string, value: string): string[] {
    // Cron does not let a crontab say who its user is.
    if (name !== 'LOGNAME') this.variables = { ...this.variables, [name]: value }
    if (name === 'CRON_TZ') this.timeZone = value === '' ? this.machineZone : canonicalZone(value)
    if (name === 'RANDOM_DELAY') {
      if (!/^\d{0,4}$/.test(value))
        throw new LineError(`RANDOM_DELAY is a number of minutes, and ${quoted(value)} is not.`)
      this.jitter = Number(value) ? `${Number(value)}m` : undefined
    }
    if (name === 'SHELL' && value === '') throw new LineError('SHELL is empty, so no command could run. Name a shell.')
    if (name === 'TZ')
      return [`TZ reaches the commands only, as in cron. The times are in ${this.timeZone}: CRON_TZ changes that.`]
    if (name === 'MAILTO' && value !== '')
      return [
        "Not carried over: Punctual sends no mail. Output goes to the run's log, and a failure makes a notification.",
      ]
    return []
  }

  add(entry: CrontabLine & { kind: 'entry' }): string[] {
    const { timing, user, command, stdin } = entry
    if (timing.toLowerCase() === '@reboot')
      return ["Not carried over: @reboot is not a time. Leave it to cron, or to the machine's init."]
    const schedulings = schedulingsOf(timing)
    if (schedulings.length === 0) return [`Not carried over: the days of ${quoted(timing)} never come.`]
    const firstWord = /^(\S+)\s/.exec(command)?.[1] ?? ''
    if (user === undefined && isOwnName(firstWord))
      throw new LineError(
        `The command starts with the user name ${quoted(firstWord)}. For a system crontab, add --system.`,
      )
    const account = user === undefined ? undefined : otherAccount(user)

    let key = keyOf(entry)
    for (let copy = 2; this.keys.has(key); copy++) key = `${keyOf(entry)}-${copy}`
    this.keys.add(key)
    const { variables, timeZone, jitter } = this
    const code = `crontab.${key}`
    this.commands.push({ code, command, stdin, variables, account })
    for (const [index, scheduling] of schedulings.entries()) {
      const target = { actionCall: { action: code } }
      this.activities.push({
        key: index === 0 ? key : `${key}-weekdays`,
        ...scheduling,
        timeZone,
        jitter,
        target,
        ...AS_CRON_DOES,
      })
    }
    return [
      account && `It runs as ${account.name} through runuser, so the server or worker has to run as root.`,
      command.includes('\\\\') &&
        'Its "\\\\" is kept as written. Some crons hand the shell one backslash for it, so check the command.',
    ].filter((remark) => typeof remark === 'string')
  }
}

/** Throws Slips for the lines that are wrong. `remarks` names those that are right, and can't be carried over as they are. */
export function carryOver(text: string, { system, timeZone }: { system: boolean; timeZone: string }) {
  const crontab = new Crontab(timeZone)
  const remarks: Remark[] = []
  const slips: Remark[] = []
  for (const [index, given] of text.split('\n').entries()) {
    const line = index + 1
    try {
      const read = readLine(given, system)
      const messages = !read ? [] : read.kind === 'variable' ? crontab.set(read.name, read.value) : crontab.add(read)
      remarks.push(...messages.map((message) => ({ line, message })))
    } catch (error) {
      if (!(error instanceof LineError || error instanceof TimeError)) throw error
      slips.push({ line, message: error.message })
    }
  }
  if (slips.length > 0) throw new Slips(slips)
  return { commands: crontab.commands, activities: crontab.activities, remarks }
}
