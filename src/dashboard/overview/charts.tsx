import { memo, type ReactElement } from 'react'
import { Bar, BarChart, CartesianGrid, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts'
import type { BucketFragment } from '../generated/operations.js'
import { Card } from '../ui/page.js'
import { timeText } from '../ui/time.js'
import { DAY, elapsedText } from '../ui/words.js'
import type { Range } from './ranges.js'

interface Series {
  name: string
  colour: string
  of: (bucket: BucketFragment) => number | undefined
}

const OUTCOMES: Series[] = [
  { name: 'Succeeded', colour: 'var(--good-mark)', of: ({ succeeded }) => succeeded },
  { name: 'Failed', colour: 'var(--bad-mark)', of: ({ failed, timedOut, rejected }) => failed + timedOut + rejected },
  { name: 'Skipped or cancelled', colour: 'var(--quiet-mark)', of: ({ skipped, cancelled }) => skipped + cancelled },
  { name: 'Active', colour: 'var(--busy-mark)', of: ({ active }) => active },
]
const LATENESS: Series[] = [
  { name: 'Median', colour: 'var(--accent)', of: ({ lateness }) => lateness?.p50 },
  { name: '95th percentile', colour: 'var(--warn-mark)', of: ({ lateness }) => lateness?.p95 },
]
const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } }
const MARGIN = { top: 8, right: 24, bottom: 0, left: 0 }
const compact = new Intl.NumberFormat('en', { notation: 'compact' })

const Chart = ({
  title,
  series,
  empty,
  children,
}: {
  title: string
  series: Series[]
  empty: string | false
  children: ReactElement
}) => (
  <Card
    title={title}
    aside={
      <ul className="legend">
        {series.map(({ name, colour }) => (
          <li key={name}>
            <span className="dot" style={{ color: colour }} /> {name}
          </li>
        ))}
      </ul>
    }
  >
    <div className="chart">
      {empty ? <p className="none">{empty}</p> : <ResponsiveContainer>{children}</ResponsiveContainer>}
    </div>
  </Card>
)

function Charts({ buckets, range }: { buckets: BucketFragment[]; range: Range }) {
  const dayOf = (index: number) => timeText(buckets[index]!.from, 'day')
  const dayStarts = buckets.filter((_, index) => index > 0 && dayOf(index) !== dayOf(index - 1))
  const frame = (
    <>
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...AXIS}
        dataKey="from"
        ticks={range.length > DAY ? dayStarts.map(({ from }) => from) : undefined}
        minTickGap={40}
        tickFormatter={(at: string) => timeText(at, range.length > DAY ? 'day' : 'minute')}
      />
    </>
  )
  const tooltip = {
    wrapperClassName: 'chart-tip',
    isAnimationActive: false,
    labelFormatter: (at: unknown) => timeText(String(at), 'dayAndMinute'),
  }
  return (
    <>
      <div className="halves">
        <Chart
          title="Runs by outcome"
          series={OUTCOMES}
          empty={buckets.every(({ total }) => total === 0) && `No runs in the last ${range.title}.`}
        >
          <BarChart data={buckets} margin={MARGIN} barCategoryGap="15%" aria-label="Runs by outcome, over time">
            {frame}
            <YAxis
              {...AXIS}
              width={48}
              allowDecimals={false}
              tickFormatter={(count: number) => compact.format(count)}
            />
            <Tooltip {...tooltip} cursor={{ fill: 'var(--hover)' }} />
            {OUTCOMES.map(({ name, colour, of }) => (
              <Bar key={name} name={name} dataKey={of} stackId="runs" fill={colour} isAnimationActive={false} />
            ))}
          </BarChart>
        </Chart>
        <Chart
          title="Lateness"
          series={LATENESS}
          empty={buckets.every(({ lateness }) => !lateness) && `No timed run started in the last ${range.title}.`}
        >
          <LineChart data={buckets} margin={MARGIN} aria-label="Lateness, over time">
            {frame}
            <YAxis {...AXIS} width={60} allowDecimals={false} tickFormatter={elapsedText} />
            <Tooltip {...tooltip} formatter={(ms) => elapsedText(Number(ms))} />
            {LATENESS.map(({ name, colour, of }) => (
              <Line
                key={name}
                name={name}
                dataKey={of}
                stroke={colour}
                strokeWidth={2}
                dot={{ r: 1, fill: colour }}
                connectNulls
                isAnimationActive={false}
              />
            ))}
          </LineChart>
        </Chart>
      </div>
      {buckets.some(({ complete }) => !complete) && (
        <p className="hint">Only the newest runs are counted, so the charts start late. Choose a shorter range.</p>
      )}
    </>
  )
}

export default memo(Charts)
