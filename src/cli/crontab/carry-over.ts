import type { CreateScheduledActivityInput, SaveEndpointInput } from '../../client/index.js'
import { quoted } from '../../model/text.js'
import { TimeError } from '../../time/time-error.js'
import { canonicalZone } from '../../time/zone.js'
import { type Remark, Slips } from '../user-file.js'
import { type Account, checkFirstWord, otherAccount } from './accounts.js'
import { type CrontabLine, type Entry, LineError, readLine } from './lines.js'
import { readMailTo } from './mail.js'
import { namesOf, titleIn } from './names.js'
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

/** Cron lets runs overlap, never makes up for one that it missed or that failed, and sets no time limit. */
const AS_CRON_DOES = {
  allowParallelExecution: true,
  missedRunPolicy: 'SKIP',
  execution: { startToCloseTimeout: '365d', retryPolicy: { maximumAttempts: 1 } },
} as const

class Crontab {
  readonly commands: CronCommand[] = []
  readonly activities: CreateScheduledActivityInput[] = []
  /** Those that a line uses, by code. */
  readonly endpoints = new Map<string, SaveEndpointInput>()
  private mailTo?: SaveEndpointInput
  private readonly keys = new Set<string>()
  private variables: Record<string, string> = {}
  private timeZone: string
  private jitter?: string
  /** Those right above the next line. */
  private readonly comments: string[] = []

  constructor(private readonly machineZone: string) {
    this.timeZone = machineZone
  }

  /** Returns what the user should know of it. */
  take(line: CrontabLine | null): string[] {
    if (line?.kind === 'comment') {
      this.comments.push(line.text)
      return []
    }
    const comments = this.comments.splice(0)
    if (!line) return []
    return line.kind === 'variable' ? this.set(line.name, line.value) : this.add(line, titleIn(comments))
  }

  private set(name: string, value: string): string[] {
    if (/^(CRON_)?TZ$/.test(name) && /^\S+\s+[\d*@]/.test(value))
      throw new LineError(
        `A zone can't stand in front of the times. Put CRON_TZ=${value.split(/\s/)[0]} on a line of its own above.`,
      )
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
    if (name !== 'MAILTO') return []
    const { endpoint, remarks } = readMailTo(value)
    this.mailTo = endpoint
    return remarks
  }

  private add(entry: Entry, title?: string): string[] {
    const { timing, user, command, stdin } = entry
    if (timing.toLowerCase() === '@reboot')
      return ["Not carried over: @reboot is not a time. Leave it to cron, or to the machine's init."]
    const schedulings = schedulingsOf(timing)
    if (schedulings.length === 0) return [`Not carried over: the days of ${quoted(timing)} never come.`]
    const doubt = user === undefined && checkFirstWord(command, this.variables.PATH)
    const account = user === undefined ? undefined : otherAccount(user)

    const { key: firstKey, name } = namesOf(entry, title)
    let key = firstKey
    for (let copy = 2; this.keys.has(key); copy++) key = `${firstKey}-${copy}`
    this.keys.add(key)
    const { variables, timeZone, jitter, mailTo } = this
    if (mailTo) this.endpoints.set(mailTo.code, mailTo)
    const code = `crontab.${key}`
    this.commands.push({ code, command, stdin, variables, account })
    for (const [index, scheduling] of schedulings.entries()) {
      const target = { actionCall: { action: code } }
      this.activities.push({
        key: index === 0 ? key : `${key}-weekdays`,
        name: name && (index === 0 ? name : `${name} (weekdays)`),
        ...scheduling,
        timeZone,
        jitter,
        target,
        alertTo: mailTo && [mailTo.code],
        ...AS_CRON_DOES,
      })
    }
    return [
      doubt,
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
      remarks.push(...crontab.take(readLine(given, system)).map((message) => ({ line, message })))
    } catch (error) {
      if (!(error instanceof LineError || error instanceof TimeError)) throw error
      slips.push({ line, message: error.message })
    }
  }
  if (slips.length > 0) throw new Slips(slips)
  const { commands, activities, endpoints } = crontab
  return { commands, activities, endpoints: [...endpoints.values()], remarks }
}
