// What acts on many says how many first, and goes on only when told to.
import { createInterface } from 'node:readline/promises'
import type { BulkOptions, BulkTotal } from '../client/index.js'
import { FAILED, WrongUsage } from './exit.js'
import { counted, note, oneLine, type Output, printResult, progress } from './terminal.js'

export interface ManyOptions extends Output {
  dryRun?: boolean
  yes?: boolean
}

export interface Wording {
  one: string
  many?: string
  /** Which ones, such as " since 09:00". */
  which?: string
  /** Such as "retried". */
  done: string
}

/** Throws unless somebody at the terminal says yes. */
export async function askToGoOn(question: string): Promise<void> {
  note(oneLine(question))
  if (!process.stdin.isTTY)
    throw new WrongUsage('There is no terminal to ask at, so nothing has changed. Add --yes to go on.')
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  // It rejects on Ctrl-C and Ctrl-D.
  const answer = await terminal.question('Go on? [y/N] ').catch(() => '')
  terminal.close()
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('Nothing has changed.')
}

export async function actOnMany(
  options: ManyOptions,
  { one, many, which = '', done }: Wording,
  act: (options: BulkOptions) => Promise<BulkTotal>,
): Promise<void> {
  const some = (count: number) => counted(count, one, many)
  const sentence = ({ count, refused, message }: BulkTotal, verb: string) =>
    oneLine(
      `${some(count)}${which} ${verb} ${done}.${refused > 0 ? ` Another ${some(refused)} cannot be. ${message}` : ''}`,
    )
  const found = await act({ dryRun: true, onProgress: (count) => progress(`Counted ${some(count)}`) })
  if (options.dryRun)
    return printResult(
      options,
      found,
      () => `${sentence(found, 'would be')} This was a dry run, so nothing has changed.`,
    )
  if (found.count > 0 && options.yes) note(sentence(found, 'will be'))
  else if (found.count > 0) await askToGoOn(sentence(found, 'will be'))
  const onProgress = (count: number) => progress(`${count} of ${some(found.count)} ${done}`)
  const total = found.count === 0 ? found : await act({ onProgress })
  if (total.refused > 0) process.exitCode = FAILED
  printResult(options, total, () => sentence(total, total.count === 1 ? 'was' : 'were'))
}

/** A command takes either one thing by name, or the options that choose many. Returns whether it is to take many. */
export function takesMany(
  given: string | undefined,
  options: object,
  choosing: string[],
  what: string,
): given is undefined {
  const values = options as Record<string, unknown>
  const flags = new Intl.ListFormat('en', { type: 'disjunction' }).format(choosing.map((name) => `--${name}`))
  const used = choosing.filter((name) => values[name] !== undefined)
  // An unset shell variable must not choose everything.
  const blank = used.find((name) => String(values[name]).trim() === '')
  if (blank) throw new WrongUsage(`--${blank} is blank. Give it a value.`)
  if (given === undefined) {
    if (used.length === 0) throw new WrongUsage(`Name ${what}, or choose many with ${flags}.`)
    return true
  }
  // With one by name, --node only tells equal keys apart.
  const extra = values.dryRun ? 'dry-run' : used.find((name) => name !== 'node')
  if (extra) throw new WrongUsage(`--${extra} is for acting on many. Leave it out, or do not name ${what}.`)
  return false
}
