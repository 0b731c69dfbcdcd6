import { ArrowDown, Download } from 'lucide-react'
import { memo, useLayoutEffect, useRef, useState } from 'react'
import { LIMITS } from '../../model/limits.js'
import { client } from '../data/client.js'
import { useLive } from '../data/live.js'
import { RunLogDocument } from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { Card, Loaded } from '../ui/page.js'
import { timeText } from '../ui/time.js'
import { counted, numberText } from '../ui/words.js'
import { bytesBefore, type Line, readable } from './log-text.js'

const SHOWN_LINES = 1000
const KEPT = `Only the last ${LIMITS.logBytes / 2 ** 20} MiB of a log is kept`

async function download(id: string): Promise<void> {
  const lines = (await client.request(RunLogDocument, { id })).run?.log ?? []
  const lost = lines[0] ? bytesBefore(lines[0]) : 0
  const texts = lines.map(({ at, text }) => `${at} ${text}\n`)
  if (lost > 0) texts.unshift(`[The first ${counted(lost, 'byte')} of this log were cut. ${KEPT}.]\n`)
  const href = URL.createObjectURL(new Blob(texts, { type: 'text/plain' }))
  Object.assign(document.createElement('a'), { href, download: `${id}.log` }).click()
  URL.revokeObjectURL(href)
}

/** What lies before the lines that are shown, if anything does. */
function omissionOf(lines: Line[]): string | null {
  const isCut = lines.at(-1)!.offset > LIMITS.logBytes && bytesBefore(lines[0]!) > 0
  const shortened =
    lines.length > SHOWN_LINES && `These are the last ${numberText(SHOWN_LINES)} lines, and the download has more.`
  return [shortened, isCut && `${KEPT}, so its start was cut.`].filter(Boolean).join(' ') || null
}

const LogLine = memo(({ at, text }: Omit<Line, 'offset'>) => (
  <div>
    <time dateTime={at}>{timeText(at, 'second')}</time>
    <span>{readable(text)}</span>
  </div>
))

export function Log({ id, active }: { id: string; active: boolean }) {
  // LOG events stop at the log's cap, and the log goes on.
  const options = { watch: { runs: { runId: id } }, pace: 250, poll: active ? 3000 : undefined }
  const live = useLive(RunLogDocument, { id, last: SHOWN_LINES + 1 }, options)
  const latest = live.data?.run?.log ?? []
  // New lines push the oldest out, so the ones that somebody has scrolled up to are held until that reader follows again.
  const [held, setHeld] = useState<Line[] | null>(null)
  const lines = held ?? latest
  const box = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    if (!held) box.current?.scrollTo(0, box.current.scrollHeight)
  }, [lines])

  function follow() {
    setHeld(null)
    box.current?.focus()
  }

  const omission = lines.length > 0 && omissionOf(lines)
  const aside = lines.length > 0 && (
    <div className="row">
      {held && held.at(-1)!.offset !== latest.at(-1)?.offset && (
        <button className="button" onClick={follow}>
          <ArrowDown /> Show new lines
        </button>
      )}
      <ActionButton className="button plain" act={() => download(id)}>
        <Download /> Download
      </ActionButton>
    </div>
  )
  return (
    <Card title="Log" aside={aside}>
      {omission && <p className="log-note">{omission}</p>}
      <Loaded live={live}>
        {() =>
          lines.length === 0 ? (
            <p className="card-body muted">
              {active ? 'Lines appear here as they are written.' : 'This run wrote no log.'}
            </p>
          ) : (
            <div
              ref={box}
              className="log"
              role="log"
              aria-label="Lines of the log"
              tabIndex={0}
              onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
                setHeld(scrollHeight - scrollTop - clientHeight < 24 ? null : lines)
              }
            >
              {lines.slice(-SHOWN_LINES).map(({ at, text, offset }) => (
                <LogLine key={offset} at={at} text={text} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Card>
  )
}
