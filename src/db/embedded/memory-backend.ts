import type { Backend } from '../driver/backend.js'
import { DatabaseThread } from './database-thread.js'
import { threadBackend } from './thread-backend.js'

/** A start is most of what a test would take, so a database that is given back keeps running for the next. */
const idle = new Set<DatabaseThread>()

function start(): DatabaseThread {
  const thread = new DatabaseThread({ folder: null })
  return thread.once('ended', () => idle.delete(thread))
}

/** An embedded database that has no folder, and ends with the process. It may hold what an earlier user left. */
export function borrowMemoryDatabase(serverId: string): Backend {
  const [thread = start()] = idle
  idle.delete(thread)
  thread.holdProcess(true)
  let hasEnded = false
  const onEnded = () => (hasEnded = true)
  thread.once('ended', onEnded)
  return threadBackend(serverId, {
    ready: thread.ready,
    reach: async () => (hasEnded ? Promise.reject(await thread.ended) : thread.ready.then(() => thread)),
    async close() {
      thread.off('ended', onEnded).holdProcess(false)
      if (!hasEnded) idle.add(thread)
    },
  })
}
