// The alerts' receiver, a process of its own. Each opening is a hit of its activity's item.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { hit, offer } from './probe.mjs'

const server = createServer(async (request, response) => {
  const { type, data } = await json(request)
  if (type === 'alert.opened' && data.key) hit(Number(data.key.slice('item-'.length)))
  response.writeHead(204).end()
})
await once(server.listen(0, '127.0.0.1'), 'listening')

offer({}, { url: `http://127.0.0.1:${server.address().port}/alerts` })
