import { KeyRound } from 'lucide-react'
import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import { ask } from '../forms/ask.js'
import type { Field } from '../forms/fields.js'
import {
  CreateTokenDocument,
  type CreateTokenInput,
  RevokeTokenDocument,
  type TokenRowFragment,
} from '../generated/operations.js'
import { Badge, Empty } from '../ui/page.js'
import { SecretDialog } from '../ui/secret-dialog.js'
import { Lines, Table } from '../ui/table.js'
import { Instant } from '../ui/time.js'
import { shortId } from '../ui/words.js'

type Agents = { id: string; name: string }[]

const ADMINS_FIELDS: Field[] = [
  {
    name: 'workerActions',
    label: 'Only as a worker for these actions',
    kind: 'list',
    hint: 'Their codes, with commas between',
  },
  { name: 'producerProjects', label: 'Only to publish events to these projects', kind: 'list' },
]

export function askForToken({ agents, isAdmin, username }: { agents: Agents; isAdmin: boolean; username?: string }) {
  const choices = { '': username ?? 'You', ...Object.fromEntries(agents.map(({ id, name }) => [id, `Agent ${name}`])) }
  ask<CreateTokenInput>({
    title: username ? `New token for ${username}` : 'New token',
    fields: [
      { name: 'name', label: 'Name', placeholder: 'What it is for' },
      ...(agents.length > 0 ? [{ name: 'agentId', label: 'Signs in', choices }] : []),
      {
        name: 'expiresAt',
        label: 'Expires',
        kind: 'time',
        hint: 'Left empty, it lasts as long as the token that you are using.',
      },
      { name: 'readOnly', label: 'Read only', kind: 'check' },
      ...(isAdmin ? ADMINS_FIELDS : []),
    ],
    button: 'Create',
    async save(input, idempotencyKey) {
      const { secret } = await mutate(CreateTokenDocument, { input: { ...input, username }, idempotencyKey })
      return <SecretDialog title="The new token" secret={secret!} />
    },
  })
}

const nameOf = ({ id, name }: TokenRowFragment) => name ?? `Token ${shortId(id)}`

const askToRevoke = (token: TokenRowFragment, isInUse: boolean) =>
  ask({
    title: `Revoke ${nameOf(token)}?`,
    about: isInUse ? 'This page uses it, so you are signed out at once.' : 'Whatever uses it is signed out at once.',
    button: 'Revoke',
    danger: true,
    save: async () => void (await mutate(RevokeTokenDocument, { id: token.id })),
  })

const rightsOf = (token: TokenRowFragment, agents: Agents) =>
  [
    token.agentId && `Agent ${agents.find(({ id }) => id === token.agentId)?.name ?? ''}`,
    token.workerActions && `Works on ${token.workerActions.join(', ')}`,
    token.producerProjects && `Publishes to ${token.producerProjects.join(', ')}`,
    token.readOnly && 'Read only',
    token.public && 'Public',
  ]
    .filter(Boolean)
    .join(' · ') || 'All of its user’s rights'

export function TokenTable({ tokens, agents }: { tokens: TokenRowFragment[]; agents: Agents }) {
  const { tokenId, may } = useCaller()
  return (
    <Table
      label="Tokens"
      rows={tokens}
      keyOf={({ id }) => id}
      empty={<Empty Icon={KeyRound} title="No tokens" />}
      columns={[
        {
          title: 'Token',
          kind: 'main',
          cell: (token) => (
            <Lines below={rightsOf(token, agents)}>
              {token.id === tokenId && <Badge tone="busy">In use here</Badge>} {nameOf(token)}
            </Lines>
          ),
        },
        { title: 'Expires', cell: ({ expiresAt }) => (expiresAt ? <Instant at={expiresAt} /> : 'Never') },
        may('revokeToken') && {
          title: 'Revoke',
          kind: 'end',
          cell: (token) => (
            <button
              className="button"
              aria-label={`Revoke ${nameOf(token)}`}
              onClick={() => askToRevoke(token, token.id === tokenId)}
            >
              Revoke
            </button>
          ),
        },
      ]}
    />
  )
}
