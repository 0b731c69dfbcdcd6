import { Braces, Globe, LogOut, Menu as MenuIcon, Monitor, Moon, Search, Sun } from 'lucide-react'
import { useState } from 'react'
import { Link, useLocation } from 'wouter'
import { useCaller } from '../data/caller.js'
import { signOut } from '../data/client.js'
import { localZone } from '../data/zones.js'
import { useWaiting } from '../inbox/waiting.js'
import logo from '../logo.svg'
import { ConnectionDot } from './connection.js'
import { useSections } from './pages.js'
import { clockFace, shownZone, theme } from './preferences.js'
import { openFinder } from './shortcuts.js'

const THEMES = [
  ['light', 'Light theme', Sun],
  ['dark', 'Dark theme', Moon],
  ['system', 'The system’s theme', Monitor],
] as const

export function Sidebar() {
  const [path] = useLocation()
  const [open, setOpen] = useState(false)
  const { username, agent, isAdmin } = useCaller()
  const waiting = useWaiting()
  const chosenTheme = theme.use()
  const face = clockFace.use()
  const isCurrent = (href: string) => path === href || path.startsWith(`${href}/`)

  return (
    <header className="sidebar" data-open={open}>
      <div className="brand">
        <Link href="/">
          <img src={logo} alt="" width={26} height={26} /> Punctual
        </Link>
        <ConnectionDot />
        <button
          className="button icon plain menu-toggle"
          aria-label="Menu"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <MenuIcon />
        </button>
      </div>
      <nav aria-label="Pages" onClick={() => setOpen(false)}>
        <button className="button find" onClick={openFinder}>
          <Search /> Go to… <kbd>/</kbd>
        </button>
        {useSections().map(({ title, links }) => (
          <div key={title}>
            {title && <p className="section">{title}</p>}
            {links.map(({ href, title, Icon }) => (
              <Link key={href} href={href} aria-current={isCurrent(href) ? 'page' : undefined}>
                <Icon /> {title} {waiting[href] && <span className="count">{waiting[href]}</span>}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="sidebar-end">
        <a href="/graphql">
          <Braces /> API playground
        </a>
        <button
          disabled={localZone() === 'UTC'}
          title={`Show times in ${face === 'UTC' ? localZone() : 'UTC'}`}
          onClick={() => clockFace.set(face === 'UTC' ? 'local' : 'UTC')}
        >
          <Globe /> <span className="clip">Times in {shownZone()}</span>
        </button>
        <div className="segments" role="group" aria-label="Theme">
          {THEMES.map(([value, label, Icon]) => (
            <button
              key={value}
              aria-label={label}
              title={label}
              aria-pressed={chosenTheme === value}
              onClick={() => theme.set(value)}
            >
              <Icon />
            </button>
          ))}
        </div>
        <div className="who">
          <div className="stack">
            <strong className="clip">{agent?.name ?? username}</strong>
            <small className="clip">{agent ? `Agent of ${username}` : isAdmin ? 'Admin' : 'Member'}</small>
          </div>
          <button className="button icon plain" aria-label="Sign out" title="Sign out" onClick={signOut}>
            <LogOut />
          </button>
        </div>
      </div>
    </header>
  )
}
