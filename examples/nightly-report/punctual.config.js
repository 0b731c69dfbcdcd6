import { readFile } from 'node:fs/promises'
import { defineConfig } from 'punctual'

export default defineConfig({
  initializers: {
    // Runs once. A real one would open a database pool.
    shop: () => ({
      orders: async () => JSON.parse(await readFile(new URL('orders.json', import.meta.url), 'utf8')),
    }),
  },
  actions: {
    'report.sales': {
      description: 'Adds up the orders of some regions',
      initializerGroup: 'shop',
      inputSchema: {
        type: 'object',
        properties: { regions: { type: 'array', items: { type: 'string' } } },
        required: ['regions'],
      },
      async handler({ regions }, ctx) {
        const orders = await ctx.services.orders()
        const cents = {}
        for (const [index, region] of regions.entries()) {
          const own = orders.filter((order) => order.region === region)
          cents[region] = own.reduce((sum, order) => sum + order.cents, 0)
          ctx.log(`${region}: ${own.length} orders`)
          ctx.progress({ done: index + 1, of: regions.length })
        }
        return { asOf: ctx.scheduledAt, cents }
      },
    },
  },
})
