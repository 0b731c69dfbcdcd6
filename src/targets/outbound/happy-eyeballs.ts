import { isIP, type Socket } from 'node:net'

const HEAD_START = 250

/** The families take turns, so that one that is broken costs a single head start. */
function interleaved(addresses: string[]): string[] {
  const family = isIP(addresses[0]!)
  const others = addresses.filter((address) => isIP(address) !== family)
  const firsts = addresses.filter((address) => isIP(address) === family)
  return [...firsts.flatMap((address) => [address, ...others.splice(0, 1)]), ...others]
}

/**
 * The first connection to any of a host's addresses, as RFC 8305 has it: each gets a head start, and stays in the race
 * after it. Node's own `autoSelectFamily` gives an address up at that point, and so never reaches a distant host.
 * `open` must reject once its signal is aborted.
 */
export function firstToOpen(
  addresses: string[],
  open: (address: string, signal: AbortSignal) => Promise<Socket>,
  signal: AbortSignal,
): Promise<Socket> {
  const waiting = interleaved(addresses)
  const racing = new Set<AbortController>()
  let timer: NodeJS.Timeout | undefined
  const stop = () => {
    waiting.length = 0
    for (const each of racing) each.abort(signal.reason)
    racing.clear()
  }

  return new Promise<Socket>((resolve, reject) => {
    signal.throwIfAborted()
    signal.addEventListener('abort', stop)
    const startNext = () => {
      clearTimeout(timer)
      const address = waiting.shift()
      if (address === undefined) return
      const controller = new AbortController()
      racing.add(controller)
      timer = setTimeout(startNext, HEAD_START)
      open(address, controller.signal).then(
        (socket) => {
          if (!racing.delete(controller)) return void socket.destroy()
          resolve(socket)
          stop()
        },
        (error: unknown) => {
          racing.delete(controller)
          startNext()
          if (racing.size === 0) reject(error)
        },
      )
    }
    startNext()
  }).finally(() => {
    clearTimeout(timer)
    signal.removeEventListener('abort', stop)
  })
}
