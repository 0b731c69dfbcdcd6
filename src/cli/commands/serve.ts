import { once } from 'node:events'
import { readSettings } from '../../server/settings.js'
import { stopSignal } from '../stop-signal.js'
import '../v8-flags.js'

/** A supervisor allows 30 s. Without the database, the waits of all that closes can add up to more. */
const LONGEST_STOP = 29_000

export async function serve(): Promise<void> {
  const settings = readSettings(process.env)
  const signalled = once(stopSignal(), 'abort')
  const { startServer } = await import('../../server/start.js')
  const { url, app, newToken, close } = await startServer(settings)
  // Handlers share this process, and a promise that one of them forgot must not end all the other runs.
  process.on('unhandledRejection', (error) => app.log.error({ err: error }, 'A promise failed with nobody waiting'))

  const database = app.db.kind === 'embedded' ? `the embedded database in ${settings.dataDir}` : 'PostgreSQL'
  const lines = [`Punctual is serving at ${url}, on ${database}.`, `The API and its playground: ${url}/graphql`]
  if (newToken)
    lines.push('', 'Sign in as admin with this link. It is shown only this once:', `${url}/#token=${newToken}`)
  console.log(lines.join('\n'))

  await signalled
  app.log.info('Stopping: attempts in flight have 25 s to finish')
  setTimeout(() => {
    app.log.warn('Exiting before everything has closed')
    process.exit(0)
  }, LONGEST_STOP)
  await close()
  // A handler may have left a timer or a socket open.
  process.exit(0)
}
