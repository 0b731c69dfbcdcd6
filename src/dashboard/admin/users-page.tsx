import { Coins, Gauge, KeyRound, Pencil, Plus } from 'lucide-react'
import { toast } from 'sonner'
import { v4 as uuid } from 'uuid'
import { QUOTA_TITLES, usedOf } from '../account/quota-meters.js'
import { askForToken, TokenTable } from '../account/token-table.js'
import { client, mutate } from '../data/client.js'
import { useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import { FormFaults } from '../forms/fields.js'
import {
  CreditWalletDocument,
  type QuotaKind,
  SaveUserDocument,
  type SaveUserInput,
  SetQuotaDocument,
  type SetQuotaInput,
  UsernamesDocument,
  type UserRowFragment,
  UsersDocument,
} from '../generated/operations.js'
import { useAddress } from '../ui/address.js'
import { Modal, openDialog } from '../ui/dialog.js'
import { Menu } from '../ui/menu.js'
import { Badge, Card, Loaded, Page } from '../ui/page.js'
import { type Column, Lines, Pager, Table } from '../ui/table.js'
import { inWords, numberText } from '../ui/words.js'

/** Saving under a name that is taken would replace that user's role and groups. */
async function checkIsNew(username: string, after?: string | null): Promise<void> {
  const { nodes, pageInfo } = (await client.request(UsernamesDocument, { after })).users
  if (nodes.some((user) => user.username === username)) {
    throw new FormFaults([{ path: 'username', message: 'This user exists already. Edit it, or give another name.' }])
  }
  if (pageInfo.hasNextPage) await checkIsNew(username, pageInfo.endCursor)
}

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
    initial: user ?? { role: 'MEMBER' },
    button: 'Save',
    async save(input) {
      if (!user) await checkIsNew(input.username)
      await mutate(SaveUserDocument, { input })
    },
  })

const askForQuotas = ({ username, quotas }: UserRowFragment) =>
  ask<Record<QuotaKind, number | null>>({
    title: `Quotas of ${username}`,
    about: 'An empty field is no limit.',
    fields: quotas.map(({ kind }) => ({
      name: kind,
      label: QUOTA_TITLES[kind],
      kind: 'number',
      half: true,
    })),
    initial: Object.fromEntries(quotas.map(({ kind, limit }) => [kind, limit])),
    button: 'Save',
    async save(limits) {
      for (const { kind } of quotas.filter(({ kind, limit }) => limits[kind] !== limit)) {
        await mutate(SetQuotaDocument, { input: { username, kind, limit: limits[kind] } })
      }
    },
  })

const askForDefaultQuota = () =>
  ask<SetQuotaInput>({
    title: 'Default quota',
    about: 'It holds for every member who has no limit of that kind set.',
    fields: [
      { name: 'kind', label: 'Quota', choices: QUOTA_TITLES },
      { name: 'limit', label: 'Limit', kind: 'number', required: true },
    ],
    initial: { kind: 'DAILY_FIRES' },
    button: 'Save',
    save: (input) => mutate(SetQuotaDocument, { input }).then(() => void toast.success('Saved')),
  })

function askToCredit({ username }: UserRowFragment) {
  // One key for the dialog, so that sending it again after a lost answer adds nothing twice.
  const idempotencyKey = uuid()
  ask<{ amount: number }>({
    title: `Add credits for ${username}`,
    fields: [{ name: 'amount', label: 'Credits', kind: 'number', required: true }],
    button: 'Add',
    save: async ({ amount }) => void (await mutate(CreditWalletDocument, { username, amount, idempotencyKey })),
  })
}

const showTokens = ({ username, tokens, agents }: UserRowFragment) =>
  openDialog(
    <Modal title={`Tokens of ${username}`}>
      <div className="dialog-table">
        <TokenTable tokens={tokens} agents={agents} />
      </div>
      <div className="dialog-foot">
        <button className="button primary" onClick={() => askForToken({ username, agents, isAdmin: true })}>
          <Plus /> New token
        </button>
      </div>
    </Modal>,
  )

function quotaText({ quotas }: UserRowFragment, kind: QuotaKind) {
  const quota = quotas.find((each) => each.kind === kind)
  return quota && usedOf(quota) + (quota.limit === null ? '' : ` of ${numberText(quota.limit)}`)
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
  {
    title: 'Actions',
    kind: 'end',
    cell: (user) => (
      <Menu
        label={`Actions for ${user.username}`}
        items={[
          { title: 'Edit…', Icon: Pencil, act: () => askToSave(user) },
          { title: 'Tokens…', Icon: KeyRound, act: () => showTokens(user) },
          { title: 'Quotas…', Icon: Gauge, act: () => askForQuotas(user) },
          { title: 'Add credits…', Icon: Coins, act: () => askToCredit(user) },
        ]}
      />
    ),
  },
]

export default function UsersPage() {
  const live = useLive(UsersDocument, { after: useAddress().get('after') }, { keep: true })
  const actions = (
    <>
      <button className="button" onClick={askForDefaultQuota}>
        <Gauge /> Default quota
      </button>
      <button className="button primary" onClick={() => askToSave()}>
        <Plus /> New user
      </button>
    </>
  )
  return (
    <Page title="Users" actions={actions}>
      <Card>
        <Loaded live={live}>
          {({ users: { nodes, pageInfo } }) => (
            <>
              <Table label="Users" rows={nodes} keyOf={({ username }) => username} columns={COLUMNS} empty={null} />
              <Pager pageInfo={pageInfo} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  )
}
