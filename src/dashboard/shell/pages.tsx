import {
  Bell,
  BookOpen,
  CalendarClock,
  Gauge,
  KeyRound,
  LayoutDashboard,
  ListChecks,
  ScrollText,
  ShieldCheck,
  Siren,
  Stamp,
  Users,
} from 'lucide-react'
import type { ComponentType } from 'react'
import { Link, Route, Switch } from 'wouter'
import { ActivitiesPage } from '../activities/activities-page.js'
import { useCaller } from '../data/caller.js'
import { lazily } from '../data/lazily.js'
import { OverviewPage } from '../overview/overview-page.js'
import { RunsPage } from '../runs/runs-page.js'
import { Empty, Page } from '../ui/page.js'

const ActivityPage = lazily(() => import('../activities/activity-page.js'))
const RunPage = lazily(() => import('../runs/run-page.js'))
const NotificationsPage = lazily(() => import('../inbox/notifications-page.js'))
const ConfirmationsPage = lazily(() => import('../inbox/confirmations-page.js'))
const ApprovalsPage = lazily(() => import('../inbox/approvals-page.js'))
const AlertsPage = lazily(() => import('../alerts/alerts-page.js'))
const QuotasPage = lazily(() => import('../account/quotas-page.js'))
const TokensPage = lazily(() => import('../account/tokens-page.js'))
const CatalogPage = lazily(() => import('../catalog/catalog-page.js'))
const UsersPage = lazily(() => import('../admin/users-page.js'))
const AuditPage = lazily(() => import('../admin/audit-page.js'))

const SECTIONS = [
  {
    title: '',
    links: [
      { href: '/', title: 'Overview', Icon: LayoutDashboard },
      { href: '/activities', title: 'Activities', Icon: CalendarClock },
      { href: '/runs', title: 'Runs', Icon: ListChecks },
      { href: '/alerts', title: 'Alerts', Icon: Siren },
    ],
  },
  {
    title: 'Yours',
    links: [
      { href: '/notifications', title: 'Notifications', Icon: Bell },
      { href: '/approvals', title: 'Approvals', Icon: Stamp },
      { href: '/confirmations', title: 'Confirmations', Icon: ShieldCheck },
      { href: '/quotas', title: 'Quotas', Icon: Gauge },
      { href: '/tokens', title: 'Tokens', Icon: KeyRound },
    ],
  },
  {
    title: 'Admin',
    links: [
      { href: '/catalog', title: 'Catalog', Icon: BookOpen },
      { href: '/users', title: 'Users', Icon: Users },
      { href: '/audit', title: 'Audit log', Icon: ScrollText },
    ],
  },
]

const NOT_FOR_AGENTS = ['/notifications', '/approvals', '/tokens']

export function useSections() {
  const { isAdmin, agent } = useCaller()
  return SECTIONS.filter(({ title }) => isAdmin || title !== 'Admin').map(({ title, links }) => ({
    title,
    links: links.filter(({ href }) => !agent || !NOT_FOR_AGENTS.includes(href)),
  }))
}

const Missing = ({ title, why }: { title: string; why: string }) => (
  <Page title={title}>
    <Empty title={why}>
      <Link href="/">Go to the overview</Link>
    </Empty>
  </Page>
)
const AdminsOnly = () => <Missing title="Admins only" why="This page needs an admin’s token." />

export function Pages() {
  const { isAdmin } = useCaller()
  const forAdmins = (page: ComponentType) => (isAdmin ? page : AdminsOnly) as ComponentType<object>
  return (
    <Switch>
      <Route path="/" component={OverviewPage} />
      <Route path={/^\/activities(\/new)?\/?$/} component={ActivitiesPage} />
      <Route path="/activities/:id/:tab?">{({ id, tab }) => <ActivityPage key={id} id={id} tab={tab} />}</Route>
      <Route path="/runs" component={RunsPage} />
      <Route path="/runs/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
      <Route path="/notifications" component={NotificationsPage} />
      <Route path="/alerts" component={AlertsPage} />
      <Route path="/approvals" component={ApprovalsPage} />
      <Route path="/confirmations" component={ConfirmationsPage} />
      <Route path="/quotas" component={QuotasPage} />
      <Route path="/tokens" component={TokensPage} />
      <Route path="/catalog/:tab?" component={forAdmins(CatalogPage)} />
      <Route path="/users" component={forAdmins(UsersPage)} />
      <Route path="/audit" component={forAdmins(AuditPage)} />
      <Route>
        <Missing title="Not found" why="There is no page at this address." />
      </Route>
    </Switch>
  )
}
