import type { Caller } from '../../access/caller.js'
import type { LogChunk, LogLine } from '../../db/entities/run.js'
import { sizeOf } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import type { RunSummary } from './summary.js'

export interface PlacedLine extends LogLine {
  offset: number
}

export type LogRequest = { run: RunSummary } & Optional<{ after: number; last: number }>

type Chunk = Pick<LogChunk, 'lines' | 'endOffset'> & { request: number }

/** The offset behind which a request's lines lie. */
const startOf = ({ run, after }: LogRequest) =>
  Math.max(0, (run.logBytes ?? 0) - LIMITS.logBytes, Math.floor(after ?? 0))

export const mostBytesOfLog = (request: LogRequest) => Math.max(0, (request.run.logBytes ?? 0) - startOf(request))

/** For each request the end of a run's log. The runs are ones that the caller has been given. */
export async function readLogs(app: App, _caller: Caller, requests: readonly LogRequest[]): Promise<PlacedLine[][]> {
  const wanted = requests
    .map((each, request) => ({
      request,
      id: each.run.id,
      start: startOf(each),
      end: each.run.logBytes ?? 0,
      last: each.last,
    }))
    .filter(({ start, end }) => start < end)
  // A chunk holds a line at least, so the last lines are in no more chunks than that.
  const chunks =
    wanted.length === 0
      ? []
      : await app.db.query<Chunk>(
          `select w.request, c.lines, c.end_offset as "endOffset"
           from json_to_recordset($1) w(request int, id uuid, start bigint, last int), lateral (
             select * from log_chunk where run_id = w.id and end_offset > w.start order by end_offset desc limit w.last
           ) c order by c.end_offset`,
          [JSON.stringify(wanted)],
        )
  return groupedBy([...requests.keys()], chunks, (chunk) => chunk.request).map((own, index) => {
    const { after, last } = requests[index]!
    return endOf(own.flatMap(placed))
      .filter(({ offset }) => offset > (after ?? 0))
      .slice(-(last ?? Infinity))
  })
}

function placed({ lines, endOffset }: Chunk): PlacedLine[] {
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
