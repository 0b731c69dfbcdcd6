import { navigate } from 'wouter/use-browser-location'
import { ActivityLink, nameOf } from '../activities/naming.js'
import { now } from '../data/clock.js'
import { EVERYTHING, useLive } from '../data/live.js'
import { type LaneFragment, TimelineDocument } from '../generated/operations.js'
import { outcomeText, STATUSES } from '../runs/status.js'
import { Card, Loaded } from '../ui/page.js'
import { instantText, timeText } from '../ui/time.js'
import { DAY } from '../ui/words.js'
import { nextStep, type Range } from './ranges.js'

const LANES = 8
/** Enough for three hours of an activity that fires every minute. */
const MARKS = 200
/** Marks that fall in one column are drawn as the one that matters most. */
const COLUMNS = 180
const WEIGHTS = ['dropped', 'coming', 'quiet', 'good', 'busy', 'warn', 'bad']

interface Mark {
  at: number
  look: string
  title: () => string
  href: string
}

function marksOf({ id, runs, upcoming }: LaneFragment): Mark[] {
  return [
    ...runs.nodes.map((run) => ({
      at: Date.parse(run.scheduledAt),
      look: STATUSES[run.status].tone,
      title: () => outcomeText(run),
      href: `/runs/${run.id}`,
    })),
    ...upcoming.map(({ at, deferredUntil, skipReason }) => ({
      at: Date.parse(deferredUntil ?? at),
      look: skipReason ? 'dropped' : 'coming',
      title: () => `${skipReason ? 'To be skipped' : 'Due'}, ${instantText(deferredUntil ?? at)}`,
      href: `/activities/${id}/upcoming`,
    })),
  ]
}

const percent = (share: number) => `${(share * 100).toFixed(2)}%`

function Lane({ lane, shareOf }: { lane: LaneFragment; shareOf: (at: number) => number }) {
  const shown = marksOf(lane).filter(({ at }) => shareOf(at) >= 0 && shareOf(at) <= 1)
  const byWeight = shown.toSorted((a, b) => WEIGHTS.indexOf(a.look) - WEIGHTS.indexOf(b.look))
  const columns = new Map(byWeight.map((mark) => [Math.floor(shareOf(mark.at) * COLUMNS), mark]))
  const [oldest, latest] = [lane.runs.nodes[MARKS - 1]?.scheduledAt, lane.upcoming[MARKS - 1]?.at]
  const beyond = [oldest && [0, shareOf(Date.parse(oldest))], latest && [shareOf(Date.parse(latest)), 1]] as (
    [number, number] | undefined
  )[]
  const count = (look: string) => shown.filter((mark) => mark.look === look).length
  return (
    <svg
      className="lane"
      role="img"
      aria-label={`${nameOf(lane)}: ${count('good')} succeeded, ${count('bad')} failed, ${count('coming')} to come`}
    >
      {beyond.map(
        (stretch, index) =>
          stretch &&
          stretch[0] < stretch[1] && (
            <rect key={index} className="beyond" x={percent(stretch[0])} width={percent(stretch[1] - stretch[0])}>
              <title>Too many to draw. Choose a shorter range.</title>
            </rect>
          ),
      )}
      {[...columns].map(([column, { at, look, title, href }]) => (
        <rect
          key={column}
          className={look}
          x={percent(shareOf(at) - 0.35 / COLUMNS)}
          width={percent(0.7 / COLUMNS)}
          rx={1.5}
          onClick={() => navigate(href)}
        >
          <title>{title()}</title>
        </rect>
      ))}
    </svg>
  )
}

export function Timeline({ range: { length, tick } }: { range: Range }) {
  const live = useLive(
    TimelineDocument,
    { lanes: LANES, marks: MARKS },
    { watch: EVERYTHING, pace: 2000, poll: 30_000 },
  )
  const from = now() - length / 2
  const shareOf = (at: number) => (at - from) / length
  const steps = []
  for (let at = nextStep(from, tick); at < from + length; at = nextStep(at, tick)) steps.push(at)
  const ticks = steps.filter((at) => {
    const fromNow = Math.abs(shareOf(at) - 0.5)
    return fromNow > 0.05 && fromNow < 0.47
  })
  const aside = live.data?.scheduledActivities.pageInfo.hasNextPage && (
    <small>The {LANES} activities that are due first</small>
  )
  return (
    <Card title="Timeline" aside={aside}>
      <Loaded live={live}>
        {({ scheduledActivities: { nodes } }) => (
          <div className="timeline">
            {nodes
              .toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)))
              .map((lane) => (
                <div key={lane.id}>
                  <span className="clip">
                    <ActivityLink activity={lane} />
                  </span>
                  <Lane lane={lane} shareOf={shareOf} />
                </div>
              ))}
            <div>
              <span />
              <div className="axis">
                {ticks.map((at) => (
                  <small
                    key={at}
                    className={Math.abs(shareOf(at) - 0.5) < 0.12 ? 'near' : undefined}
                    style={{ left: percent(shareOf(at)) }}
                  >
                    {timeText(at, tick < DAY ? 'minute' : 'day')}
                  </small>
                ))}
                <small className="now">Now</small>
              </div>
            </div>
          </div>
        )}
      </Loaded>
    </Card>
  )
}
