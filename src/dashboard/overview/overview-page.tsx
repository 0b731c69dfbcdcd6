import { type ReactNode, Suspense } from 'react'
import { Link } from 'wouter'
import { NewActivityLink, NoActivities } from '../activities/invitation.js'
import { request } from '../data/client.js'
import { now } from '../data/clock.js'
import { lazily } from '../data/lazily.js'
import { EVERYTHING, RUNS, useLoad } from '../data/live.js'
import { AtPresentDocument, type BucketFragment, StatisticsDocument } from '../generated/operations.js'
import { ACTIVE } from '../runs/status.js'
import { shownZone } from '../shell/preferences.js'
import { useAddress } from '../ui/address.js'
import { Card, Loaded, Page } from '../ui/page.js'
import { counted, DAY, elapsedText, iso, numberText } from '../ui/words.js'
import { Lists } from './lists.js'
import { nextStep, type Range, RANGES } from './ranges.js'
import { Timeline } from './timeline.js'

const Charts = lazily(() => import('./charts.js'))

function readPresent(signal: AbortSignal) {
  const variables = { active: ACTIVE, until: iso(now() + 3660 * DAY) }
  return request(AtPresentDocument, variables, signal)
}

function readStatistics({ length, bucket }: Range, signal: AbortSignal) {
  const to = nextStep(now(), bucket)
  // The bars lie on the clock's steps, and the figures count exactly the range that they name.
  const variables = { from: iso(to - length), to: iso(to), bucket: `${bucket}ms`, since: iso(now() - length) }
  return request(StatisticsDocument, variables, signal)
}

export function OverviewPage() {
  const address = useAddress()
  const name = address.choice('range', RANGES) ?? '6h'
  const range = RANGES[name]
  const present = useLoad(['present'], readPresent, { watch: EVERYTHING, poll: 60_000 })
  // The charts are the slow part, so the lists do not wait for them.
  const statistics = useLoad(['statistics', name, shownZone()], (signal) => readStatistics(range, signal), {
    watch: RUNS,
    pace: 2000,
    poll: 60_000,
    keep: true,
    enabled: present.data !== undefined,
  })
  const isEmpty = present.data?.any.nodes.length === 0
  const placeholder = <div className="card charts-placeholder" />

  const actions = (
    <>
      <div className="segments" role="group" aria-label="Range" hidden={isEmpty}>
        {Object.keys(RANGES).map((key) => (
          <button key={key} aria-pressed={key === name} onClick={() => address.set({ range: key })}>
            {key}
          </button>
        ))}
      </div>
      <NewActivityLink />
    </>
  )
  return (
    <Page title="Overview" actions={actions}>
      <Loaded live={present}>
        {(data) =>
          isEmpty ? (
            <Card>
              <NoActivities />
            </Card>
          ) : (
            <>
              <Figures active={data.active.totalCount} whole={statistics.data?.whole[0]} range={range} />
              <Lists {...data} />
              <Timeline range={range} />
              <Suspense fallback={placeholder}>
                {statistics.data || statistics.error ? (
                  <Loaded live={statistics}>{({ buckets }) => <Charts buckets={buckets} range={range} />}</Loaded>
                ) : (
                  placeholder
                )}
              </Suspense>
            </>
          )
        }
      </Loaded>
    </Page>
  )
}

const Figure = ({
  title,
  href,
  below,
  children,
}: {
  title: string
  href: string
  below?: string
  children: ReactNode
}) => (
  <Link className="card figure" href={href}>
    <span className="muted">{title}</span>
    <strong>{children ?? '–'}</strong>
    <small>{below}</small>
  </Link>
)

function Figures({ active, whole, range }: { active: number; whole?: BucketFragment; range: Range }) {
  const failing = whole ? whole.failed + whole.timedOut + whole.rejected : 0
  const ended = failing + (whole?.succeeded ?? 0)
  const span = whole?.complete === false ? `in the newest ${counted(whole.total, 'run')}` : `in the last ${range.title}`
  const late = whole?.lateness
  return (
    <div className="figures">
      <Figure title="Active runs" href="/runs?status=active" below="running, queued or retrying">
        {numberText(active)}
      </Figure>
      <Figure
        title="Succeeded"
        href="/runs?status=SUCCEEDED"
        below={whole && ended > 0 ? `${Math.floor((whole.succeeded / ended) * 1000) / 10}% ${span}` : span}
      >
        {whole && numberText(whole.succeeded)}
      </Figure>
      <Figure title="Failed" href="/runs?status=failing" below={span}>
        {whole && <span className={failing > 0 ? 'bad' : undefined}>{numberText(failing)}</span>}
      </Figure>
      <Figure
        title="Median lateness"
        href="/runs?cause=SCHEDULE"
        below={late ? `95% within ${elapsedText(late.p95)}` : 'no timed run has started'}
      >
        {late && elapsedText(late.p50)}
      </Figure>
    </div>
  )
}
