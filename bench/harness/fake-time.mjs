// The built `punctual/testing`, as a test file uses it.
import { defineAction } from '../../dist/bundle/index.js'
import { createTestPunctual } from '../../dist/bundle/testing.js'
import { timed } from './clock.mjs'
import { offer } from './probe.mjs'

offer({
  async runOneTest() {
    let punctual
    let runs = 0
    const daily = defineAction({ code: 'daily', handler: async () => void runs++ })
    const start = await timed(async () => (punctual = await createTestPunctual({ actions: [daily] })))
    await punctual.schedule(daily, null, { cron: '0 9 * * *' })
    const year = await timed(() => punctual.advance('365d'))
    await punctual.stop()
    return { start, year, runs }
  },
})
