import { CalendarClock, Plus } from 'lucide-react'
import { Link, useSearch } from 'wouter'
import { useCaller } from '../data/caller.js'
import { Empty } from '../ui/page.js'

export function NewActivityLink({ keepFilters }: { keepFilters?: boolean }) {
  const search = useSearch() && keepFilters ? location.search : ''
  if (!useCaller().may('createScheduledActivity')) return null
  return (
    <Link className="button primary" href={`/activities/new${search}`}>
      <Plus /> New activity
    </Link>
  )
}

export const NoActivities = () => (
  <Empty Icon={CalendarClock} title="Nothing is scheduled yet">
    <p>
      An activity says when to fire and what to do: call a URL, run an action or a workflow, or send you a notification.
    </p>
    {useCaller().may('createScheduledActivity') && (
      <Link className="button primary" href="/activities/new">
        Create your first activity
      </Link>
    )}
    <p className="hint">
      Or use <code>punctual apply</code> or <code>punctual import crontab</code>
    </p>
  </Empty>
)
