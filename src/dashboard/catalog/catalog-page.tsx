import { useParams } from 'wouter'
import { Page, Tabs } from '../ui/page.js'
import { Actions } from './actions.js'
import { Calendars } from './calendars.js'
import { Endpoints } from './endpoints.js'
import { Nodes } from './nodes.js'
import { Workflows } from './workflows.js'

const SHELVES = Object.entries({ Nodes, Actions, Workflows, Endpoints, Calendars })

export default function CatalogPage() {
  const { tab } = useParams<{ tab?: string }>()
  const Chosen = SHELVES.find(([title]) => title.toLowerCase() === tab)?.[1] ?? Nodes
  return (
    <Page title="Catalog">
      <Tabs
        label="Catalog"
        links={Object.fromEntries(SHELVES.map(([title]) => [title, `/catalog/${title.toLowerCase()}`]))}
      />
      <Chosen />
    </Page>
  )
}
