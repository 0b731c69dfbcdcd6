// An application around the built package. It takes orders from its parent, and notes each run in the table `fired`.
import pg from 'pg'
import { defineAction } from 'punctual'
import { createPunctual } from 'punctual/app'

const [databaseUrl] = process.argv.slice(2)
const pool = new pg.Pool({ connectionString: databaseUrl })
const note = defineAction({
  code: 'note',
  handler: (text) => pool.query('insert into fired values ($1)', [text]).then(() => {}),
})
const punctual = await createPunctual({ actions: [note], databaseUrl, schema: 'jobs' })

process.on('message', async ({ text, end }) => {
  const tx = await pool.connect()
  await tx.query('begin')
  await punctual.schedule(note, text, { in: '0s', key: text, tx })
  if (end) await tx.query(end).finally(() => tx.release())
  if (end === 'commit') process.kill(process.pid, 'SIGKILL')
  else process.send('done')
})
process.send('ready')
