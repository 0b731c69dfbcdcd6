import { Page } from '../ui/page.js'
import { RunList } from './run-list.js'

export const RunsPage = () => (
  <Page title="Runs">
    <RunList />
  </Page>
)
