import { accepted } from '../../client/index.js'
import { connect } from '../connect.js'
import { RevokeTokenDocument } from '../generated/operations.js'
import { type Output, printResult } from '../terminal.js'

export async function revokeToken(id: string, options: Output): Promise<void> {
  const client = await connect()
  const { token } = accepted((await client.request(RevokeTokenDocument, { id })).revokeToken)
  printResult(options, token, () => `Token ${token!.id} is revoked.`)
}
