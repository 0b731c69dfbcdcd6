import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { ActivityLink, nameOf } from '../activities/naming.js'
import { Due } from '../activities/occurrence.js'
import { ALERT_KINDS } from '../alerts/alert.js'
import { distinct } from '../data/distinct.js'
import type { AlertRowFragment, AtPresentQuery, RunRowFragment } from '../generated/operations.js'
import { STATUSES } from '../runs/status.js'
import { troubleOf } from '../runs/trouble.js'
import { Card } from '../ui/page.js'
import { plainly } from '../ui/plainly.js'
import { Lines } from '../ui/table.js'
import { Elapsed, Relative } from '../ui/time.js'
import { inWords } from '../ui/words.js'

const List = ({
  title,
  href,
  empty,
  children,
}: {
  title: string
  href: string
  empty: string
  children: ReactNode[]
}) => (
  <Card
    title={title}
    aside={
      <Link href={href} aria-label={`View all: ${title}`}>
        View all
      </Link>
    }
  >
    {children.length > 0 ? <ul className="brief">{children}</ul> : <p className="brief none">{empty}</p>}
  </Card>
)

function RunLine({ run, children }: { run: RunRowFragment; children: ReactNode }) {
  const { tone, Icon } = STATUSES[run.status]
  return (
    <li>
      <Icon className={`${tone} ${run.status === 'RUNNING' ? 'spin' : ''}`} />
      <Lines below={troubleOf(run) ?? inWords(run.status)}>
        <Link className="name" href={`/runs/${run.id}`}>
          {nameOf(run.activity)}
        </Link>
      </Lines>
      <small>{children}</small>
    </li>
  )
}

function AlertLine({ alert: { kind, message, openedAt, activity, run } }: { alert: AlertRowFragment }) {
  const { title, Icon } = ALERT_KINDS[kind]
  // The message leads with the run's time, and one line has no room for the error after that.
  const trouble = kind === 'FAILING' && run ? troubleOf(run) : null
  return (
    <li>
      <Icon className="bad" role="img" aria-label={title} />
      <Lines below={trouble ?? plainly(message)}>
        <ActivityLink activity={activity} />
      </Lines>
      <small>
        <Relative at={openedAt} />
      </small>
    </li>
  )
}

const SHOWN = 5

export const Lists = ({ running, active, failing, next }: AtPresentQuery) => (
  <div className="thirds">
    <List title="Running" href="/runs?status=active" empty="Nothing is running.">
      {distinct([...running.nodes, ...active.nodes])
        .slice(0, SHOWN)
        .map((run) => (
          <RunLine key={run.id} run={run}>
            <Elapsed from={run.startedAt ?? run.firedAt} to={null} />
          </RunLine>
        ))}
    </List>
    <List title="Failing" href="/alerts" empty="No alert is open.">
      {distinct(failing.nodes, ({ activity }) => activity.id)
        .slice(0, SHOWN)
        .map((alert) => (
          <AlertLine key={alert.id} alert={alert} />
        ))}
    </List>
    <List title="Next" href="/activities?order=NEXT_RUN" empty="Nothing is due.">
      {next.map(({ activity, occurrence }) => (
        <li key={`${activity.id} ${occurrence.shiftedFrom ?? occurrence.at}`}>
          <Lines below={occurrence.note ? plainly(occurrence.note) : activity.scheduleDescription}>
            <ActivityLink activity={activity} />
          </Lines>
          <small>
            <Due occurrence={occurrence} />
          </small>
        </li>
      ))}
    </List>
  </div>
)
