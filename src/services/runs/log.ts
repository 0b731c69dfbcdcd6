import type { Caller } from '../../access/caller.js'
import { LogChunk, type LogLine } from '../../db/entities/run.js'
import { sizeOf } from '../../engine/log-buffer.js'
import { readAtLeast } from '../../model/execution.js'
import { LIMITS } from '../../model/limits.js'
import { tooLarge } from '../../model/refusal.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import type { RunSummary } from './summary.js'

const FULL_LOGS_AT_ONCE = 32

export interface PlacedLine extends LogLine {
  offset: number
}

/** For each run the end of its log. The runs are ones that the caller has been given. */
export async function readLogs(app: App, _caller: Caller, runs: readonly RunSummary[]): Promise<PlacedLine[][]> {
  const bytes = runs.reduce((sum, run) => sum + Math.min(run.logBytes ?? 0, LIMITS.logBytes), 0)
  if (bytes > FULL_LOGS_AT_ONCE * LIMITS.logBytes) {
    throw tooLarge([], `These logs hold ${bytes} bytes, and the limit is ${FULL_LOGS_AT_ONCE} MiB. Ask for fewer runs.`)
  }
  const kept = runs
    .filter((run) => run.logBytes)
    .map((run) => ({ runId: run.id, endOffset: { $gt: run.logBytes! - LIMITS.logBytes } }))
  const chunks =
    kept.length === 0
      ? []
      : await app.db.em.find(LogChunk, { $or: kept }, { orderBy: { endOffset: 'asc' }, disableIdentityMap: true })
  const ids = runs.map((run) => run.id)
  return groupedBy(ids, chunks, (chunk) => chunk.runId).map((own) => endOf(own.flatMap(placed)))
}

function placed({ lines, endOffset }: LogChunk): PlacedLine[] {
  let offset = lines.reduce((start, line) => start - sizeOf(line), endOffset)
  return lines.map((line) => {
    offset += sizeOf(line)
    return { ...line, offset }
  })
}

/** The last whole lines that fit the limit. */
function endOf(lines: PlacedLine[]): PlacedLine[] {
  let bytes = 0
  return lines.slice(lines.findLastIndex(({ text }) => (bytes += Buffer.byteLength(text)) > LIMITS.logBytes) + 1)
}

export const lastLines = <Line>(lines: Line[], last: number | null | undefined): Line[] =>
  lines.slice(-(readAtLeast(last, 1, ['last']) ?? Infinity))
