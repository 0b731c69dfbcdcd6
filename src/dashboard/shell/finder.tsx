import { CalendarClock, Plus, Search } from 'lucide-react'
import { type KeyboardEvent, useEffect, useState } from 'react'
import { navigate } from 'wouter/use-browser-location'
import { nameOf } from '../activities/naming.js'
import { useCaller } from '../data/caller.js'
import { distinct } from '../data/distinct.js'
import { useLive } from '../data/live.js'
import { FindActivitiesDocument } from '../generated/operations.js'
import { useDialog } from '../ui/dialog-stack.js'
import { Modal } from '../ui/dialog.js'
import { useSettled } from '../ui/settled.js'
import { useSections } from './pages.js'

/** Goes to any page or activity from the keyboard. */
export function Finder() {
  const dialog = useDialog()
  const { may } = useCaller()
  const [text, setText] = useState('')
  const [place, setPlace] = useState(0)
  const search = useSettled(text.trim())
  const { data } = useLive(FindActivitiesDocument, { search }, { enabled: search !== '' })
  const pages = [
    ...useSections().flatMap(({ links }) => links),
    ...(may('createScheduledActivity') ? [{ href: '/activities/new', title: 'New activity', Icon: Plus }] : []),
  ]
  const answer = search === text.trim() ? data : undefined
  // Each once, and those with exactly this name first, however many others have it as a part of theirs.
  const activities = distinct([...(answer?.exact.nodes ?? []), ...(answer?.partial.nodes ?? [])])
  const all = { href: `/activities?search=${encodeURIComponent(search)}`, title: 'All that match…', Icon: Search }
  const found = [
    ...pages.filter(({ title }) => title.toLowerCase().includes(text.trim().toLowerCase())),
    ...activities.map((activity) => ({
      href: `/activities/${activity.id}`,
      title: nameOf(activity),
      Icon: CalendarClock,
    })),
    ...(answer?.partial.pageInfo.hasNextPage ? [all] : []),
  ]

  // The focus stays in the box, so the browser does not scroll to the match that the arrows have reached.
  useEffect(() => void document.getElementById(`found-${place}`)?.scrollIntoView({ block: 'nearest' }), [place])

  function go(href: string) {
    dialog.close()
    navigate(href)
  }
  function onKeyDown(event: KeyboardEvent) {
    if (found.length === 0) return
    if (event.key === 'Enter') go((found[place] ?? found[0]!).href)
    else if (event.key === 'ArrowDown') setPlace((place + 1) % found.length)
    else if (event.key === 'ArrowUp') setPlace((place + found.length - 1) % found.length)
    else return
    event.preventDefault()
  }

  return (
    <Modal title="Go to">
      <div className="dialog-body finder">
        <input
          role="combobox"
          aria-label="A page or an activity"
          aria-expanded={found.length > 0}
          aria-controls="found"
          aria-activedescendant={found[place] && `found-${place}`}
          placeholder="A page or an activity"
          maxLength={200}
          value={text}
          onChange={({ target }) => (setText(target.value), setPlace(0))}
          onKeyDown={onKeyDown}
        />
        <ul id="found" role="listbox" aria-label="Matches" hidden={found.length === 0}>
          {found.map(({ href, title, Icon }, index) => (
            <li key={href} id={`found-${index}`} role="option" aria-selected={index === place} onClick={() => go(href)}>
              <Icon /> <span className="clip">{title}</span>
            </li>
          ))}
        </ul>
        {found.length === 0 && answer && <p className="muted">Nothing matches.</p>}
      </div>
    </Modal>
  )
}
