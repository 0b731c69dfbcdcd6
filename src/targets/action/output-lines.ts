import type { Readable } from 'node:stream'
import { LIMITS } from '../../model/limits.js'
import { Tail } from './tail.js'

const FLOOD_INTERVAL = 1000
const ENTRIES_AT_ONCE = 20_000
const ENTRY = new RegExp(`([^\\n]{0,${LIMITS.textLength}}?)\\r?\\n|([^\\n]{${LIMITS.textLength}})`, 'gy')
const PACKED_ENTRY = new RegExp(`([^]{0,${LIMITS.textLength}})\\n|([^\\n]{${LIMITS.textLength}})`, 'gy')

/**
 * Logs a stream line by line. Past the log's cap only the end matters, so from there on the stream is read at a
 * measured pace and its latest part is logged once a second. Returns the function to call at the end.
 */
export function logLines(stream: Readable, log: (text: string) => void): () => void {
  const waiting = new Tail(LIMITS.logBytes)
  let received = 0
  let timer: NodeJS.Timeout | undefined

  const flush = () => {
    clearTimeout(timer)
    timer = undefined
    const text = waiting.take()
    // A flood of tiny lines goes several to an entry, or the entries would cost far more than their text.
    const crowded = text.split('\n', ENTRIES_AT_ONCE).length === ENTRIES_AT_ONCE
    let end = 0
    for (const [whole, line, part] of text.matchAll(crowded ? PACKED_ENTRY : ENTRY)) {
      log(line ?? part!)
      end += whole.length
    }
    waiting.add(text.slice(end))
  }

  stream.setEncoding('utf8').on('data', (chunk: string) => {
    waiting.add(chunk)
    received += chunk.length
    if (received <= LIMITS.logBytes) return flush()
    timer ??= setTimeout(flush, FLOOD_INTERVAL)
    stream.pause()
    setTimeout(() => stream.resume(), 1)
  })

  return () => {
    flush()
    const unfinished = waiting.take()
    if (unfinished) log(unfinished)
  }
}
