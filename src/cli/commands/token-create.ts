import { accepted, PunctualError } from '../../client/index.js'
import { connect, findServer, NoServer, variable } from '../connect.js'
import { CreateTokenDocument } from '../generated/operations.js'
import { note, type Output, printResult } from '../terminal.js'
import { readTimeAt } from '../times.js'

interface Options extends Output {
  name?: string
  user?: string
  expires?: string
  readOnly?: boolean
  worker?: string[]
  producer?: string[]
  replaceAdmin?: boolean
}

export async function createToken(options: Options): Promise<void> {
  if (options.replaceAdmin) return inDatabase(options)
  const { json, name, ...restrictions } = options
  try {
    await throughServer(options)
  } catch (error) {
    // A server that was killed has left its file behind.
    const isStopped =
      error instanceof NoServer ||
      (error instanceof PunctualError && error.code === 'UNREACHABLE' && !variable('PUNCTUAL_URL'))
    if (!isStopped || Object.keys(restrictions).length > 0) throw error
    await inDatabase(options)
  }
}

async function throughServer(options: Options): Promise<void> {
  const server = await findServer()
  const client = await connect(server)
  const { name, user: username, readOnly, worker: workerActions, producer: producerProjects, expires } = options
  const expiresAt =
    expires === undefined ? null : await readTimeAt(client, expires, { timeZone: 'UTC', toward: 'future' })
  const input = { name, username, readOnly, workerActions, producerProjects, expiresAt }
  const { token, secret } = accepted((await client.request(CreateTokenDocument, { input })).createToken)
  printResult(options, { ...token, secret }, () => secret!)
  if (!process.stdout.isTTY) return
  const link =
    workerActions || producerProjects ? '' : ` To sign in with it: ${new URL(server.url).origin}/#token=${secret}`
  note(`It is shown only this once.${link}`)
}

async function inDatabase(options: Options): Promise<void> {
  const [{ readSettings }, { withIdleApp }, tokens, { placeOf, requireDatabase }] = await Promise.all([
    import('../../server/settings.js'),
    import('../../server/start.js'),
    import('../../services/tokens/first-admin.js'),
    import('../own-database.js'),
  ])
  const settings = readSettings(process.env)
  requireDatabase(settings)
  const secret = await withIdleApp(settings, (app) =>
    options.replaceAdmin ? tokens.replaceAdminToken(app) : tokens.addAdminToken(app, options.name),
  )
  printResult(options, { secret }, () => secret)
  const earlier = options.replaceAdmin ? "The first start's token is revoked." : 'Its other tokens stay valid.'
  note(`This is a new token of the user admin, in ${placeOf(settings)}. ${earlier}`)
}
