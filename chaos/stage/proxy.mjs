// A TCP proxy on loopback that fails as networks do. The tests use it too.
import { EventEmitter, once } from 'node:events'
import { connect, createServer } from 'node:net'

/** When the far side's TCP keepalive would find that a silent link is dead. */
const KEEPALIVE = 120_000

class Link {
  /** Passes nothing more in either direction, not even a close. */
  silent = false
  /** Runs in place of passing on the next reply. */
  atReply = null

  constructor(near, far, onSend) {
    this.near = near
    this.far = far
    near.on('data', (bytes) => {
      if (!this.silent) onSend(bytes)
      if (!this.silent) far.write(bytes)
    })
    far.on('data', (bytes) => {
      this.atReply?.()
      this.atReply = null
      if (!this.silent && !near.destroyed) near.write(bytes)
    })
    near.on('error', () => {}).on('close', () => this.silent || far.end())
    far.on('error', () => {}).on('close', () => this.silent || near.end())
  }

  cut() {
    this.near.destroy()
    this.far.destroy()
  }

  hang() {
    if (!this.silent) setTimeout(() => this.cut(), KEEPALIVE).unref()
    this.silent = true
  }

  /** The near side learns that the link is gone, and the far side does not. */
  cutNearSide() {
    this.hang()
    this.near.destroy()
  }
}

/** `portOf` gives the far port for each new connection. */
export async function startProxy(portOf, host = '127.0.0.1') {
  const links = new Set()
  const sends = new EventEmitter().setMaxListeners(0)
  let partitions = 0
  let refusals = 0
  const listener = createServer({ noDelay: true }, (near) => {
    if (refusals > 0) return void near.destroy()
    const far = connect({ host, port: portOf(), noDelay: true })
    const link = new Link(near, far, (bytes) => sends.emit('send', bytes, link))
    if (partitions > 0) link.hang()
    links.add(link)
    near.on('close', () => links.delete(link))
  })
  await once(listener.listen(0, '127.0.0.1'), 'listening')

  return {
    port: listener.address().port,
    links: () => [...links],
    /** Emits `send` with the bytes and their link, just before the near side's bytes are passed on. */
    sends,
    close: () => listener.close(),
    /** Turns new connections away until the function that it returns is called. */
    refuse() {
      refusals++
      return () => refusals--
    },
    /** Silences every link, and each new one, until the function that it returns is called. */
    partition() {
      partitions++
      for (const link of links) link.hang()
      return () => partitions--
    },
    /** Calls `act` just before the next bytes that match are passed on. Resolves to whether any came in time. */
    atNext: (pattern, act, patience = 3000) =>
      new Promise((resolve) => {
        const end = (came) => {
          clearTimeout(timer)
          sends.off('send', look)
          resolve(came)
        }
        const look = (bytes, link) => {
          if (link.silent || link.atReply || !pattern.test(bytes.toString('latin1'))) return
          act(link, bytes)
          end(true)
        }
        const timer = setTimeout(end, patience, false)
        sends.on('send', look)
      }),
  }
}
