import { Page } from '../ui/page.js'
import { AuditTable } from './audit-table.js'

export default function AuditPage() {
  return (
    <Page title="Audit log">
      <AuditTable />
    </Page>
  )
}
