import { Bot, Plus } from 'lucide-react'
import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import { useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import {
  CreateAgentDocument,
  DeleteAgentDocument,
  RotateWebhookSecretDocument,
  TokensDocument,
} from '../generated/operations.js'
import { Code } from '../ui/code.js'
import { Card, Empty, Loaded, Page } from '../ui/page.js'
import { Lines, Table } from '../ui/table.js'
import { askForToken, TokenTable } from './token-table.js'

const askForAgent = () =>
  ask<{ name: string }>({
    title: 'New agent',
    about: 'Give it a token afterwards, to sign it in.',
    fields: [{ name: 'name', label: 'Name', required: true }],
    button: 'Create',
    save: async (input, idempotencyKey) => void (await mutate(CreateAgentDocument, { ...input, idempotencyKey })),
  })

const askToDelete = ({ id, name }: { id: string; name: string }) =>
  ask({
    title: `Delete ${name}?`,
    about: 'Its tokens end, and the activities that are bound to it are deleted too.',
    button: 'Delete',
    danger: true,
    save: async () => void (await mutate(DeleteAgentDocument, { id })),
  })

const askToRotate = () =>
  ask({
    title: 'Rotate the signing secret?',
    about: 'The old secret signs too, for one more day. Give your receivers the new one before then.',
    button: 'Rotate',
    danger: true,
    save: async () => void (await mutate(RotateWebhookSecretDocument, {})),
  })

export default function TokensPage() {
  const { isAdmin, may } = useCaller()
  const live = useLive(TokensDocument, {})
  const agents = live.data?.me.user.agents ?? []
  const newToken = may('createToken') && (
    <button className="button primary" onClick={() => askForToken({ agents, isAdmin })}>
      <Plus /> New token
    </button>
  )
  const newAgent = may('createAgent') && (
    <button className="button" onClick={askForAgent}>
      <Plus /> New agent
    </button>
  )
  const rotate = may('rotateWebhookSecret') && (
    <button className="button" onClick={askToRotate}>
      Rotate
    </button>
  )
  return (
    <Page title="Tokens" about="For the command line, your own programs, workers and agents." actions={newToken}>
      <Loaded live={live}>
        {({ me: { user, webhookSecret } }) => (
          <>
            <Card>
              <TokenTable tokens={user.tokens} agents={agents} />
            </Card>
            <Card title="Agents" aside={newAgent}>
              <Table
                label="Agents"
                rows={agents}
                keyOf={({ id }) => id}
                empty={
                  <Empty Icon={Bot} title="No agents">
                    <p>
                      An agent schedules for you within a quota of its own, and asks before it runs or deletes anything.
                    </p>
                  </Empty>
                }
                columns={[
                  { title: 'Agent', kind: 'main', cell: ({ id, name }) => <Lines below={id}>{name}</Lines> },
                  may('deleteAgent') && {
                    title: 'Delete',
                    kind: 'end',
                    cell: (agent) => (
                      <button className="button" aria-label={`Delete ${agent.name}`} onClick={() => askToDelete(agent)}>
                        Delete
                      </button>
                    ),
                  },
                ]}
              />
            </Card>
            {webhookSecret && (
              <Card title="Signing secret" aside={rotate}>
                <details className="card-body">
                  <summary>Show the secret that signs your requests to URLs</summary>
                  <Code text={webhookSecret} what="the signing secret" />
                </details>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  )
}
