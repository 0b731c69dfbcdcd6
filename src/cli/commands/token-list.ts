import { connect } from '../connect.js'
import { OwnTokensDocument, type TokenLineFragment, UsersTokensDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { type Output, printResult, table } from '../terminal.js'
import { showTime } from '../times.js'

const limitsOf = (token: TokenLineFragment) =>
  [
    token.readOnly && 'read-only',
    token.public && 'public',
    token.agentId && `agent ${token.agentId}`,
    token.workerActions && `worker for ${token.workerActions.join(', ')}`,
    token.producerProjects && `producer for ${token.producerProjects.join(', ')}`,
  ]
    .filter(Boolean)
    .join('; ')

export async function listTokens(options: Output & { all?: boolean }): Promise<void> {
  const client = await connect()
  const users = options.all
    ? (await readPages(async ({ after }) => (await client.request(UsersTokensDocument, { after })).users)).nodes
    : [(await client.request(OwnTokensDocument)).me.user]
  const tokens = users.flatMap(({ username, tokens }) => tokens.map((token) => ({ ...token, username })))
  printResult(
    options,
    tokens,
    () =>
      table(tokens, {
        ID: ({ id }) => id,
        USER: ({ username }) => username,
        NAME: ({ name }) => name,
        EXPIRES: ({ expiresAt }) => showTime(expiresAt, 'UTC'),
        LIMITS: limitsOf,
      }) || 'There are no tokens that this one may see.',
  )
}
