import { freePort } from './free-port.mjs'
import { announcement, makeFolder, startProcess } from './processes.mjs'

/** A private redis-server with its defaults, which do not sync each write. */
export async function startRedis() {
  const port = await freePort()
  const server = startProcess('redis-server', ['--bind', '127.0.0.1', '--port', port, '--dir', makeFolder('redis')], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  await server.whileAlive(announcement(server.child.stdout, /Ready to accept connections/)).catch((cause) => {
    throw new Error(`redis-server did not start (${cause.message}). Install it: apt-get install redis-server`, {
      cause,
    })
  })
  return { url: `redis://127.0.0.1:${port}`, drop: () => server.stop('SIGKILL') }
}
