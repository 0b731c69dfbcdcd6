// Which program a shell line is about. This only names things, so it need not follow all of the shell's syntax.
import { basename } from 'node:path'

const WORD_OR_OPERATOR = /(?:[^\s;&|()'"`$]|\$\(\(.*?\)\)|\$\(.*?\)|\$|'[^']*'|"[^"]*"|`[^`]*`)+|[;&|()]+/g

/** Commands that only prepare for the one that matters. */
const PREPARING = /^(cd|test|\[\[?|sleep|source|\.|export|set|umask|ulimit|command|mkdir|if|fi|\})$/

/** Programs that run another, each with the options that take a value, and the operands that stand before the other. */
const WRAPPERS: [names: RegExp, valued: RegExp, operands?: number][] = [
  [/^(flock|timeout|chroot|setlock|taskset)$/, /^-[wEks]$|^--(timeout|wait|signal|kill-after)$/, 1],
  [/^su$/, /^-s$/, 1],
  [/^(sudo|doas|runuser|env|nice|ionice|systemd-cat)$/, /^-[ugnctpC]$/],
  [/^(exec|then|\{|!|nohup|time|chronic|cronic|run-one|setsid|stdbuf)$/, /^$/],
  [/^((ba|da|a|k|z)?sh|php|python|perl|ruby|node|java)[\d.]*$/, /^-[dI]$|^-cp$/],
]

export function programOf(command: string): string | undefined {
  const commands: string[][] = [[]]
  for (const [word] of command.matchAll(WORD_OR_OPERATOR)) {
    if (/^[;&|()]/.test(word)) commands.push([])
    else commands.at(-1)!.push(word)
  }
  const programs = commands.flatMap((words) => unwrap(words) ?? [])
  return programs.find((program) => !PREPARING.test(program)) ?? programs[0]
}

function unwrap([first, ...rest]: string[]): string | undefined {
  if (first === undefined || /^\d*[<>]/.test(first)) return undefined
  if (/^\w+=/.test(first)) return unwrap(rest)
  const unquoted = first.replace(/^(["'])(.*)\1$/s, '$2')
  // As in sh -c '…'.
  if (unquoted !== first && /\s/.test(unquoted)) return programOf(unquoted)
  const program = basename(unquoted)
  const wrapper = WRAPPERS.find(([names]) => names.test(program))
  if (!wrapper) return program
  const valued = wrapper[1]
  let operands = wrapper[2] ?? 0
  let index = 0
  while (index < rest.length && (rest[index]!.startsWith('-') || operands-- > 0))
    index += valued.test(rest[index]!) ? 2 : 1
  return unwrap(rest.slice(index)) ?? program
}
