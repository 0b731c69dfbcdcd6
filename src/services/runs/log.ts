import type { Caller } from '../../access/caller.js'
import type { LogLine, RunLog } from '../../db/entities/run.js'
import { forEachOwner } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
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

type Chunk = Pick<RunLog, 'lines' | 'endOffset'> & { place: number }

/** The offset behind which a request's lines lie. */
const startOf = ({ run, after }: LogRequest) =>
  Math.max(0, (run.logBytes ?? 0) - LIMITS.logBytes, Math.floor(after ?? 0))

export const mostBytesOfLog = (request: LogRequest) => Math.max(0, (request.run.logBytes ?? 0) - startOf(request))

/** For each request the end of a run's log. The runs are ones that the caller has been given. */
export async function readLogs(app: App, _caller: Caller, requests: readonly LogRequest[]): Promise<PlacedLine[][]> {
  const wanted = requests.filter((request) => mostBytesOfLog(request) > 0)
  const owners = {
    id: ['uuid', wanted.map(({ run }) => run.id)],
    activityId: ['uuid', wanted.map(({ run }) => run.activityId)],
    start: ['bigint', wanted.map(startOf)],
    last: ['int', wanted.map(({ last }) => last ?? null)],
  } as const
  // A chunk holds a line at least, so the last lines are in no more chunks than that.
  const lastChunks = ({ id, activityId, start, last }: Record<keyof typeof owners, string>) =>
    `select lines, end_offset as "endOffset" from run_log where run_id = ${id}
     and activity_id = ${activityId} and end_offset > ${start} order by end_offset desc limit ${last}`
  const chunks =
    wanted.length === 0
      ? []
      : await select<Chunk>(
          app.db,
          (bind) => `${forEachOwner(app.configCache, bind, owners, lastChunks)} order by "endOffset"`,
        )
  return groupedBy(requests, chunks, ({ place }) => wanted[place]!).map((own, index) => {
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
