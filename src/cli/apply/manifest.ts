// All that the files of one apply list.
import { dirname, isAbsolute, join } from 'node:path'
import { quoted } from '../../model/text.js'
import { progress } from '../terminal.js'
import { nameOf, readUserFile, type Remark, Slips } from '../user-file.js'
import { ApplyFile, type Item, LISTS } from './apply-file.js'
import { findFiles } from './find-files.js'

/** By identity, in the order of the files. */
export type Manifest = Map<string, Item>

/** A calendar's `ics` is the text of an iCalendar file, which has many lines, or else the path of one. */
async function withIcsRead(item: Item, file: string): Promise<Item> {
  const { ics } = item.value
  if (item.list !== 'calendars' || typeof ics !== 'string' || ics.trim().includes('\n')) return item
  const refuse = (message: string) => new Slips([item.remark(['ics'], message)])
  if (/^\w+:\/\//.test(ics))
    throw refuse('Apply fetches nothing. Download the calendar, and give the path of that file.')
  if (!/\.(ics|ical)$/i.test(ics))
    throw refuse(`${quoted(ics)} is not the path of an .ics file. Give one, from this file's folder.`)
  const path = isAbsolute(ics) ? ics : join(dirname(file), ics)
  const text = await readUserFile(path).catch((error: Error) => Promise.reject(refuse(error.message)))
  return {
    ...item,
    value: { ...item.value, ics: text },
    remark: (field, message) => item.remark(field, field[0] === 'ics' ? `${path}: ${message}` : message),
  }
}

function twice(item: Item, earlier: Item): Remark {
  const { by } = LISTS[item.list]
  const { file, line } = earlier.remark([by], '')
  const place = file === item.remark([], '').file ? `on line ${line}` : `at ${nameOf(file!)}:${line}`
  const node = item.list === 'activities' ? ', in the same node' : ''
  return item.remark([by], `${quoted(item.value[by] as string)} is also ${place}${node}. Keep one.`)
}

/** Throws the Slips of all the files together. */
export async function readManifest(paths: string[]): Promise<Manifest> {
  const manifest: Manifest = new Map()
  const slips: Remark[] = []
  for (const file of await findFiles(paths)) {
    const text = await readUserFile(file)
    progress(`Reading ${nameOf(file)}`)
    try {
      for (const { remark, ...read } of new ApplyFile(text).items) {
        const item = await withIcsRead({ ...read, remark: (...said) => ({ ...remark(...said), file }) }, file)
        const earlier = manifest.get(item.identity)
        if (earlier) slips.push(twice(item, earlier))
        else manifest.set(item.identity, item)
      }
    } catch (error) {
      if (!(error instanceof Slips)) throw error
      for (const slip of error.slips) slips.push({ ...slip, file })
    }
  }
  if (slips.length > 0) throw new Slips(slips)
  return manifest
}
