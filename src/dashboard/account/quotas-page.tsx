import { useCaller } from '../data/caller.js'
import { useLive } from '../data/live.js'
import { QuotasDocument } from '../generated/operations.js'
import { Card, Loaded, Page } from '../ui/page.js'
import { counted } from '../ui/words.js'
import { askForQuotas } from './quota-form.js'
import { QuotaMeters } from './quota-meters.js'

export default function QuotasPage() {
  const live = useLive(QuotasDocument, {})
  const maySet = useCaller().may('setQuotas')
  return (
    <Page
      title="Quotas"
      about="A schedule that would pass a limit is refused when it is saved. An admin can raise each one."
    >
      <Loaded live={live}>
        {({ me: { user, agent } }) => (
          <>
            {!agent && (
              <Card title="Yours" aside={<small>{counted(user.walletBalance, 'credit')} for priced endpoints</small>}>
                <QuotaMeters quotas={user.quotas} />
              </Card>
            )}
            {(agent ? [agent] : user.agents).map(({ id, name, quotas }) => (
              <Card
                key={id}
                title={`Agent ${name}`}
                aside={
                  maySet && (
                    <button
                      className="button"
                      aria-label={`Edit the quotas of ${name}`}
                      onClick={() => askForQuotas(`Quotas of the agent ${name}`, { agentId: id }, quotas)}
                    >
                      Edit
                    </button>
                  )
                }
              >
                <QuotaMeters quotas={quotas} />
              </Card>
            ))}
          </>
        )}
      </Loaded>
    </Page>
  )
}
