import { randomInt } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:net'

/** Each of Vitest's workers has ports of its own. */
const SHARES = 16
const share = Number(process.env.VITEST_POOL_ID ?? 0) % SHARES

/** A port below those that the system hands out, so that nothing takes it while its server is down. */
export async function freePort() {
  for (;;) {
    const port = 12_000 + randomInt(1200) * SHARES + share
    const server = createServer().listen(port, '127.0.0.1')
    try {
      await once(server, 'listening')
      await once(server.close(), 'close')
      return port
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error
    }
  }
}
