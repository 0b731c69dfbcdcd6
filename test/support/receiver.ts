import { EventEmitter, once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

export interface Received {
  method: string
  /** With its query string. */
  path: string
  headers: IncomingHttpHeaders
  body: string
  /** The body parsed, when it is JSON. */
  json
  /** By this machine's clock. */
  at: number
}

/** A status, a whole answer, or a way not to answer. A body that is no string is sent as JSON. */
export type Answer = number | { status?: number; headers?: Record<string, string>; body?: unknown } | 'hang' | 'reset'
export type Responder = Answer | ((request: Received, response: ServerResponse) => Answer | Promise<Answer>)

function parsed(body: string) {
  try {
    return JSON.parse(body)
  } catch {
    return undefined
  }
}

function send(answer: Answer, response: ServerResponse) {
  if (answer === 'hang') return
  if (answer === 'reset') return response.socket?.resetAndDestroy()
  const { status = 200, headers, body = '' } = typeof answer === 'number' ? { status: answer } : answer
  if (typeof body === 'string') response.writeHead(status, headers).end(body)
  else response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

/** A real HTTP server on loopback that records what it is sent. */
export async function startReceiver(responder: Responder = 200) {
  const requests: Received[] = []
  const arrivals = new EventEmitter().setMaxListeners(0)
  let responders = [responder]

  const server = createServer(async (request, response) => {
    const body = await buffer(request).then(String, () => null)
    if (body === null) return
    const { method, url: path, headers } = request
    const received = { method: method!, path: path!, headers, body, json: parsed(body), at: Date.now() }
    const next = responders.length > 1 ? responders.shift()! : responders[0]
    requests.push(received)
    arrivals.emit('request')
    send(typeof next === 'function' ? await next(received, response) : next, response)
  })
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    /** Answers the next requests in this order, and all later ones as the last. */
    answer(...next: Responder[]) {
      responders = next
    },
    /** Resolves to all requests so far, once there are this many. */
    async received(count = 1, timeout = 30_000) {
      const signal = AbortSignal.timeout(timeout)
      while (requests.length < count) {
        await once(arrivals, 'request', { signal }).catch(() => {
          throw new Error(`The receiver got ${requests.length} of ${count} requests.`)
        })
      }
      return requests
    },
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>
