// What an imported line is called.
import { createHash } from 'node:crypto'
import type { Entry } from './lines.js'
import { programOf } from './program.js'

const LONGEST_NAME = 80
const LONGEST_STEM = 40

/** A line that is commented out, a legend of the fields, or the head that `crontab -l` prints. */
const NO_TITLE =
  /^(@\w+\s|([\d*][\d*,/-]*\s+){3}|\w+=|\(.*\)$|DO NOT EDIT|HEADER:)|^m(in(ute)?)?\s+h(our)?\s|\(\d ?- ?\d+\)|[|│] +[|│]/i

/** The first line of the comments right above a line, from after the last that is about something else. */
export function titleIn(comments: string[]): string | undefined {
  const title = comments
    .slice(comments.findLastIndex((comment) => NO_TITLE.test(comment)) + 1)
    .find((comment) => /\p{L}/u.test(comment))
    ?.replace(/^(Ansible|Puppet Name|Chef Name): |^[-=*#\s]+|[-=*#.:\s]+$/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
  return title && Array.from(title).slice(0, LONGEST_NAME).join('').trim()
}

export function slugOf(text = ''): string {
  const words =
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  const slug = words.join('-')
  return slug.length > LONGEST_STEM ? slug.slice(0, LONGEST_STEM + 1).replace(/-[^-]*$|.$/, '') : slug
}

/** The key's digest keeps it apart from other lines, also those of another crontab. */
export function namesOf({ timing, user, command, stdin }: Entry, title?: string): { key: string; name?: string } {
  const program = programOf(command)
  const stem = slugOf(title) || slugOf(program?.replace(/\.\w+$/, '')) || 'command'
  const digest = createHash('sha256')
    .update(JSON.stringify([timing.toUpperCase(), user, command, stdin]))
    .digest('hex')
  return { key: `${stem}-${digest.slice(0, 6)}`, name: title ?? program?.match(/^\w[\w.+-]{0,79}$/)?.[0] }
}
