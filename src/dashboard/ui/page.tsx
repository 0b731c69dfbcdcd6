import { CircleAlert, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import type { PunctualError } from '../../client/index.js'
import type { Live } from '../data/live.js'
import { messageOf } from './faults.js'

interface PageProps {
  title: string
  /** Links to the pages above this one. */
  above?: ReactNode
  badge?: ReactNode
  about?: ReactNode
  actions?: ReactNode
  children: ReactNode
}

export const Page = ({ title, above, badge, about, actions, children }: PageProps) => (
  <div className="page">
    <title>{`${title} · Punctual`}</title>
    <div className="page-head">
      <div>
        {above && <p className="above">{above}</p>}
        <div className="row">
          <h1>{title}</h1>
          {badge}
        </div>
        {about && <p className="muted">{about}</p>}
      </div>
      <div className="row">{actions}</div>
    </div>
    {children}
  </div>
)

interface CardProps {
  title?: string
  aside?: ReactNode
  className?: string
  children: ReactNode
}

export const Card = ({ title, aside, className = '', children }: CardProps) => (
  <section className={`card ${className}`} aria-label={title}>
    {title && (
      <div className="card-head">
        <h2>{title}</h2>
        {aside}
      </div>
    )}
    {children}
  </section>
)

export const Empty = ({ Icon, title, children }: { Icon?: LucideIcon; title: string; children?: ReactNode }) => (
  <div className="empty">
    {Icon && <Icon />}
    <strong>{title}</strong>
    {children}
  </div>
)

export const Problem = ({ error }: { error: unknown }) => (
  <p className="notice bad" role="alert">
    <CircleAlert /> <span>{messageOf(error)}</span>
  </p>
)

export const Loading = () => <div className="loading" role="progressbar" aria-label="Loading" />

/** Its children once there is an answer, and until then a placeholder or the reason why there is none. */
export function Loaded<Data>({ live, children }: { live: Live<Data>; children: (data: Data) => ReactNode }) {
  if (live.data !== undefined) {
    // What is shown has stopped being current. A lost connection has the banner to say so.
    const failure = (live.error as PunctualError | null)?.code === 'UNREACHABLE' ? null : live.error
    return (
      <>
        {failure && <Problem error={failure} />}
        {children(live.data)}
      </>
    )
  }
  if (live.error) return <Problem error={live.error} />
  return <Loading />
}

/** Names and values. One with no value is left out. */
export const Facts = ({ of }: { of: Record<string, ReactNode> }) => (
  <dl className="facts">
    {Object.entries(of)
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
)

/** Links by their titles. The first is current when no other is. */
export function Tabs({ label, links }: { label: string; links: Record<string, string> }) {
  const [path] = useLocation()
  const hrefs = Object.values(links)
  const current = hrefs.includes(path) ? path : hrefs[0]
  return (
    <nav className="tabs" aria-label={label}>
      {Object.entries(links).map(([title, href]) => (
        <Link key={href} href={href} aria-current={href === current ? 'page' : undefined}>
          {title}
        </Link>
      ))}
    </nav>
  )
}

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet'

export const Badge = ({ tone = 'quiet', children }: { tone?: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
)
