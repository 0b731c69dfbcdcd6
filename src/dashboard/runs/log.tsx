import { Download } from 'lucide-react'
import { useLayoutEffect, useRef } from 'react'
import { client } from '../data/client.js'
import { useLive } from '../data/live.js'
import { RunLogDocument } from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { Card, Loaded } from '../ui/page.js'
import { timeText } from '../ui/time.js'
import { numberText } from '../ui/words.js'

const SHOWN_LINES = 1000
// eslint-disable-next-line no-control-regex -- commands colour their output for a terminal
const COLOURS = /\x1b\[[\d;]*[mK]/g

async function download(id: string): Promise<void> {
  const { run } = await client.request(RunLogDocument, { id })
  const href = URL.createObjectURL(
    new Blob(
      run?.log.map(({ at, text }) => `${at} ${text}\n`),
      { type: 'text/plain' },
    ),
  )
  Object.assign(document.createElement('a'), { href, download: `${id}.log` }).click()
  URL.revokeObjectURL(href)
}

export function Log({ id, active }: { id: string; active: boolean }) {
  // LOG events stop at the log's cap, and the log goes on.
  const options = { watch: { runs: { runId: id } }, pace: 250, poll: active ? 3000 : undefined }
  const live = useLive(RunLogDocument, { id, last: SHOWN_LINES + 1 }, options)
  const lines = live.data?.run?.log ?? []
  const box = useRef<HTMLDivElement>(null)
  const following = useRef(true)
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight)
  }, [live.data])

  const aside = lines.length > 0 && (
    <div className="row">
      {lines.length > SHOWN_LINES && <small>The last {numberText(SHOWN_LINES)} lines</small>}
      <ActionButton className="button plain" act={() => download(id)}>
        <Download /> Download
      </ActionButton>
    </div>
  )
  return (
    <Card title="Log" aside={aside}>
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
              onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
                following.current = scrollHeight - scrollTop - clientHeight < 24
              }}
            >
              {lines.slice(-SHOWN_LINES).map(({ at, text, offset }) => (
                <div key={offset}>
                  <time dateTime={at}>{timeText(at, 'second')}</time>
                  <span>{text.replace(COLOURS, '')}</span>
                </div>
              ))}
            </div>
          )
        }
      </Loaded>
    </Card>
  )
}
