import { accepted } from '../../client/errors.js'
import { quoted } from '../../model/text.js'
import { connect } from '../connect.js'
import { TestEndpointDocument } from '../generated/operations.js'
import { type Output, printResult } from '../terminal.js'

export async function testEndpoint(code: string, options: Output) {
  const client = await connect()
  const { endpoint } = accepted((await client.request(TestEndpointDocument, { code })).testEndpoint)
  printResult(options, endpoint, () => `The endpoint ${quoted(endpoint!.code)} took a sample alert.`)
}
