import { Bot, Coins, Gauge, KeyRound, Pencil, Plus, SearchX } from 'lucide-react'
import { askForQuotas } from '../account/quota-form.js'
import { usedOf } from '../account/quota-meters.js'
import { askForToken, TokenTable } from '../account/token-table.js'
import { useCaller } from '../data/caller.js'
import { client, mutate } from '../data/client.js'
import { useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import {
  CreditWalletDocument,
  DefaultQuotasDocument,
  type QuotaKind,
  SaveUserDocument,
  type SaveUserInput,
  type UserRowFragment,
  UsersDocument,
} from '../generated/operations.js'
import { ActionButton } from '../ui/action.js'
import { useAddress } from '../ui/address.js'
import { openDialog } from '../ui/dialog-stack.js'
import { Modal } from '../ui/dialog.js'
import { SearchBox } from '../ui/filters.js'
import { Menu } from '../ui/menu.js'
import { Badge, Card, Empty, Loaded, Page } from '../ui/page.js'
import { QUOTA_TITLES } from '../ui/plainly.js'
import { type Column, Lines, Pager, Table } from '../ui/table.js'
import { inWords, numberText } from '../ui/words.js'

type Props = { user: UserRowFragment }

function useUsers(withAgentQuotas = false) {
  const address = useAddress()
  const variables = { search: address.get('search'), after: address.get('after'), withAgentQuotas }
  return useLive(UsersDocument, variables, { keep: true })
}

/** The user as it is now, for a dialog that stays open while that changes. */
const useLatest = (user: UserRowFragment, withAgentQuotas?: boolean) =>
  useUsers(withAgentQuotas).data?.users.nodes.find(({ username }) => username === user.username) ?? user

const askToSave = (user?: UserRowFragment) =>
  ask<SaveUserInput>({
    title: user ? `Edit ${user.username}` : 'New user',
    fields: [
      { name: 'username', label: 'Username', required: true, half: true, fixed: user !== undefined },
      { name: 'role', label: 'Role', half: true, choices: { MEMBER: 'Member', ADMIN: 'Admin' } },
      { name: 'groups', label: 'Groups', kind: 'list', hint: 'With commas between' },
      {
        name: 'disabled',
        label: 'Disabled',
        kind: 'check',
        hint: 'Its tokens are revoked, and what runs as it is rejected.',
      },
    ],
    ...(user ? { stored: user } : { initial: { role: 'MEMBER' } }),
    button: 'Save',
    async save(input) {
      await mutate(SaveUserDocument, {
        input: { ...input, ...(user && { username: user.username }) },
        createOnly: !user,
      })
    },
  })

async function askForDefaults() {
  const { defaultQuotas } = await client.request(DefaultQuotasDocument)
  const about = 'They hold for each member, and each conversation of an agent, that has no limit of that kind set.'
  askForQuotas('Default quotas', {}, defaultQuotas, about)
}

const askToCredit = ({ username }: UserRowFragment) =>
  ask<{ amount: number }>({
    title: `Add credits for ${username}`,
    fields: [{ name: 'amount', label: 'Credits', kind: 'count', required: true }],
    button: 'Add',
    save: async ({ amount }, idempotencyKey) =>
      void (await mutate(CreditWalletDocument, { username, amount, idempotencyKey })),
  })

function TokensDialog({ user }: Props) {
  const { username, tokens, agents } = useLatest(user)
  return (
    <Modal title={`Tokens of ${username}`}>
      <div className="dialog-table">
        <TokenTable tokens={tokens} agents={agents} />
      </div>
      {useCaller().may('createToken') && (
        <div className="dialog-foot">
          <button className="button primary" onClick={() => askForToken({ username, agents, isAdmin: true })}>
            <Plus /> New token
          </button>
        </div>
      )}
    </Modal>
  )
}

function quotaText({ quotas }: Partial<Pick<UserRowFragment, 'quotas'>>, kind: QuotaKind) {
  const quota = quotas?.find((each) => each.kind === kind)
  return quota && usedOf(quota) + (quota.limit === null ? '' : ` of ${numberText(quota.limit)}`)
}

function AgentsDialog({ user }: Props) {
  const { username, agents } = useLatest(user, true)
  const maySet = useCaller().may('setQuotas')
  return (
    <Modal title={`Agents of ${username}`}>
      <div className="dialog-table">
        <Table
          label="Agents"
          rows={agents}
          keyOf={({ id }) => id}
          empty={<Empty Icon={Bot} title="No agents" />}
          columns={[
            { title: 'Agent', kind: 'main', cell: ({ name }) => <Lines>{name}</Lines> },
            { title: QUOTA_TITLES.DAILY_FIRES, kind: 'extra', cell: (agent) => quotaText(agent, 'DAILY_FIRES') },
            maySet && {
              title: 'Quotas',
              kind: 'end',
              cell: ({ id, name, quotas }) =>
                quotas && (
                  <button
                    className="button"
                    aria-label={`Quotas of ${name}`}
                    onClick={() => askForQuotas(`Quotas of the agent ${name}`, { agentId: id }, quotas)}
                  >
                    Quotas
                  </button>
                ),
            },
          ]}
        />
      </div>
    </Modal>
  )
}

function UserMenu({ user }: Props) {
  const { may } = useCaller()
  const { username, quotas } = user
  return (
    <Menu
      label={`Actions for ${username}`}
      items={[
        may('saveUser') && { title: 'Edit…', Icon: Pencil, act: () => askToSave(user) },
        { title: 'Tokens…', Icon: KeyRound, act: () => openDialog(<TokensDialog user={user} />) },
        { title: 'Agents…', Icon: Bot, act: () => openDialog(<AgentsDialog user={user} />) },
        may('setQuotas') && {
          title: 'Quotas…',
          Icon: Gauge,
          act: () => askForQuotas(`Quotas of ${username}`, { username }, quotas),
        },
        may('creditWallet') && { title: 'Add credits…', Icon: Coins, act: () => askToCredit(user) },
      ]}
    />
  )
}

const COLUMNS: Column<UserRowFragment>[] = [
  { title: 'User', kind: 'main', cell: ({ username, groups }) => <Lines below={groups.join(', ')}>{username}</Lines> },
  {
    title: 'Role',
    cell: ({ role, disabled }) =>
      disabled ? (
        <Badge tone="bad">Disabled</Badge>
      ) : (
        <Badge tone={role === 'ADMIN' ? 'busy' : 'quiet'}>{inWords(role)}</Badge>
      ),
  },
  { title: QUOTA_TITLES.ACTIVE, kind: 'extra', cell: (user) => quotaText(user, 'ACTIVE') },
  { title: QUOTA_TITLES.DAILY_FIRES, kind: 'extra', cell: (user) => quotaText(user, 'DAILY_FIRES') },
  { title: 'Credits', kind: 'extra', cell: ({ walletBalance }) => numberText(walletBalance) },
  { title: 'Actions', kind: 'end', cell: (user) => <UserMenu user={user} /> },
]

export default function UsersPage() {
  const live = useUsers()
  const actions = useCaller().may('saveUser') && (
    <>
      <ActionButton act={askForDefaults}>
        <Gauge /> Default quotas
      </ActionButton>
      <button className="button primary" onClick={() => askToSave()}>
        <Plus /> New user
      </button>
    </>
  )
  return (
    <Page title="Users" actions={actions}>
      <div className="filters">
        <SearchBox label="Search users" />
      </div>
      <Card>
        <Loaded live={live}>
          {({ users: { nodes, pageInfo } }) => (
            <>
              <Table
                label="Users"
                rows={nodes}
                keyOf={({ username }) => username}
                columns={COLUMNS}
                empty={<Empty Icon={SearchX} title="No user matches" />}
              />
              <Pager pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  )
}
