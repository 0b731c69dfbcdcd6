// A proxy on loopback that holds back each of the database's replies, in a process of its own.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { offer } from './probe.mjs'

const [port, delay] = process.argv.slice(2).map(Number)

const server = createServer({ noDelay: true }, (near) => {
  const far = connect({ host: '127.0.0.1', port, noDelay: true })
  near.on('error', () => far.destroy()).pipe(far)
  far.on('data', (bytes) => setTimeout(() => near.write(bytes), delay))
  far.on('error', () => {}).on('close', () => setTimeout(() => near.end(), delay))
})
await once(server.listen(0, '127.0.0.1'), 'listening')

offer({}, { port: server.address().port })
