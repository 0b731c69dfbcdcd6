import { ShieldCheck } from 'lucide-react'
import { toast } from 'sonner'
import { Link } from 'wouter'
import { announceRun } from '../activities/actions.js'
import { ActivityLink, nameOf } from '../activities/naming.js'
import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import {
  type ActivityNameFragment,
  AnswerConfirmationDocument,
  type ConfirmedOperation,
} from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { Json } from '../ui/code.js'
import { Card, Empty, Loaded, Page } from '../ui/page.js'
import { Relative } from '../ui/time.js'
import { useConfirmations } from './waiting.js'

const VERBS: Record<ConfirmedOperation, string> = { RUN_NOW: 'run', RETRY: 'retry', DELETE: 'delete' }

async function answer(id: string, activity: ActivityNameFragment, approve: boolean) {
  const { run } = await mutate(AnswerConfirmationDocument, { id, approve })
  if (run) announceRun(activity, run, 'Approved. ')
  else toast.success(approve ? `Approved. Deleted ${nameOf(activity)}` : 'Denied')
}

export default function ConfirmationsPage() {
  const mayAnswer = useCaller().may('answerConfirmation')
  return (
    <Page title="Confirmations">
      <Card>
        <Loaded live={useConfirmations()}>
          {({ confirmations }) =>
            confirmations.length === 0 ? (
              <Empty Icon={ShieldCheck} title="Nothing waits for your answer">
                <p>When one of your agents wants to run, retry or delete an activity, it asks you here first.</p>
              </Empty>
            ) : (
              <ul className="messages">
                {confirmations.map(({ id, agent, operation, activity, retryOf, input, expiresAt }) => (
                  <li key={id}>
                    <div className="row">
                      <div className="stack">
                        <p>
                          <strong>{agent.name}</strong> asks to {VERBS[operation]}{' '}
                          {operation === 'RETRY' && (
                            <>{retryOf ? <Link href={`/runs/${retryOf.id}`}>a run</Link> : 'a run'} of </>
                          )}
                          <ActivityLink activity={activity} />
                        </p>
                        <small>
                          Expires <Relative at={expiresAt} />
                        </small>
                      </div>
                      {mayAnswer && (
                        <div className="row last">
                          <ActionButton act={() => answer(id, activity, false)}>Deny</ActionButton>
                          <ActionButton
                            className={operation === 'DELETE' ? 'button danger' : 'button primary'}
                            act={() => answer(id, activity, true)}
                          >
                            Approve
                          </ActionButton>
                        </div>
                      )}
                    </div>
                    {input != null && <Json value={input} what="the input" />}
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </Page>
  )
}
