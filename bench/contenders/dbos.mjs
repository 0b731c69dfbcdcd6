import { DBOS } from '@dbos-inc/dbos-sdk'
import pg from 'pg'
import { inParallel } from '../harness/lists.mjs'
import { hit, offer } from '../harness/probe.mjs'

const AT_ONCE = 16
const pool = new pg.Pool({ connectionString: process.env.STORE_URL, max: AT_ONCE })
pool.on('error', console.error)

const note = DBOS.registerStep(async (n) => hit(n), { name: 'note' })
const workflow = DBOS.registerWorkflow(
  async (numbers) => {
    for (const n of numbers) await note(n)
  },
  { name: 'steps' },
)
DBOS.setConfig({ name: 'bench', systemDatabaseUrl: process.env.STORE_URL, systemDatabasePool: pool, logLevel: 'warn' })
await DBOS.launch()

const SUCCEEDED = "select count(*)::int from dbos.workflow_status where status = 'SUCCESS'"

offer({
  /** Called directly, which is quicker than through a queue. Resolves when all are recorded. */
  runWorkflows: (inputs) => inParallel(AT_ONCE, inputs, (numbers) => workflow(numbers)).then(() => {}),
  countWorkflows: async () => (await pool.query(SUCCEEDED)).rows[0].count,
})
