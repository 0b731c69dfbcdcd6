// The webhooks' receiver, a process of its own. It shares the cores with the sender, so while the clock runs it only
// notes each request and answers. Signatures are checked afterwards.
import { once } from 'node:events'
import { createServer } from 'node:net'
import { Webhook } from 'standardwebhooks'
import { hit, offer } from './probe.mjs'

// The hint keeps the warm-up's connections open for every sender.
const ANSWER = Buffer.from('HTTP/1.1 204 No Content\r\nconnection: keep-alive\r\nkeep-alive: timeout=600\r\n\r\n')

const requests = []

const server = createServer({ noDelay: true }, (socket) => {
  let unread = ''
  socket.on('error', () => socket.destroy())
  socket.on('data', (bytes) => {
    unread += bytes.latin1Slice()
    for (let headEnd; (headEnd = unread.indexOf('\r\n\r\n')) >= 0;) {
      const head = unread.slice(0, headEnd)
      const end = headEnd + 4 + Number(/content-length: (\d+)/i.exec(head)[1])
      if (unread.length < end) return
      const body = unread.slice(headEnd + 4, end)
      hit(Number(/"key":"item-(\d+)"/.exec(body)[1]))
      requests.push({ head, body })
      socket.write(ANSWER)
      unread = unread.slice(end)
    }
  })
})
await once(server.listen(0, '127.0.0.1'), 'listening')

function countBadSignatures(secret) {
  const webhook = new Webhook(secret)
  return requests.filter(({ head, body }) => {
    try {
      webhook.verify(body, Object.fromEntries(head.split('\r\n').map((line) => line.split(': '))))
      return false
    } catch {
      return true
    }
  }).length
}

offer({ countBadSignatures }, { url: `http://127.0.0.1:${server.address().port}/hook` })
