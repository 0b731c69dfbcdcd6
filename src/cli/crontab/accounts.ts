import { spawnSync } from 'node:child_process'
import { userInfo } from 'node:os'
import { quoted } from '../../model/text.js'
import { LineError } from './lines.js'

export interface Account {
  name: string
  home: string
}

const answers = new Map<string, string>()

/** What a program prints. The lines of a crontab mostly ask the same. */
function ask(program: string, ...args: string[]): string {
  const key = JSON.stringify([program, args])
  if (!answers.has(key)) answers.set(key, spawnSync(program, args, { encoding: 'utf8' }).stdout ?? '')
  return answers.get(key)!
}

const homeOf = (name: string) => ask('getent', 'passwd', '--', name).split(':')[5]

/** The account that a line of a system crontab names, unless that is the one that imports it. */
export function otherAccount(name: string): Account | undefined {
  if (name === userInfo().username) return undefined
  const home = homeOf(name)
  if (home) return { name, home }
  throw new LineError(
    `This machine has no user ${quoted(name)}. Import where cron runs, or leave out --system if the lines name no user.`,
  )
}

/** What bash has built in, and sh has not. */
const BASH_WORDS = /^(source|time|pushd|shopt|declare|let)$/
/** How a command begins, and a program's arguments hardly do. */
const COMMAND_START =
  /^((\/usr(\/local)?)?\/s?bin\/\S+|cd|\[|(ba)?sh|php|python3?|perl|ruby|node|flock|nice|run-parts)$/

const isProgram = (word: string, path: string) =>
  BASH_WORDS.test(word) || ask('/bin/sh', '-c', 'PATH=$1; command -v "$2"', 'sh', path, word) !== ''

/**
 * Refuses a command that begins with a user, as in a system crontab. Some words name both a user and a program, as
 * "mysql" may, and then the next word decides. Returns a remark on a word that is neither.
 */
export function checkFirstWord(command: string, path = '/usr/bin:/bin'): string | undefined {
  const [, first, second = ''] = /^([a-z_][\w.-]*)\s+(\S+)/i.exec(command) ?? []
  if (first === undefined) return undefined
  const [isUser, isKnownProgram] = [first === 'root' || Boolean(homeOf(first)), isProgram(first, path)]
  const beginsAgain = COMMAND_START.test(second)
  if (isUser ? !isKnownProgram || beginsAgain : !isKnownProgram && beginsAgain) {
    throw new LineError(
      `The command starts with ${quoted(first)}, which looks like a user's name. For a system crontab, add --system. For a program, write its whole path.`,
    )
  }
  if (isKnownProgram) return undefined
  return `This machine has no program ${quoted(first)} on cron's PATH. If it is a user's name, import again with --system.`
}
