import { defineConfig } from 'punctual'

const CUSTOMERS = [
  { name: 'Shop A', plan: 'team', seats: 4 },
  { name: 'Shop B', plan: 'team', seats: 11 },
  { name: 'Shop C', plan: 'free', seats: 1 },
]

export default defineConfig({
  actions: {
    'customers.list': ({ plan }) => CUSTOMERS.filter((customer) => customer.plan === plan),
    'invoice.price': ({ seats }) => ({ amount: seats * 12 }),
    'invoice.number': (_input, ctx) => ({ number: `INV-${ctx.runId.slice(-8)}` }),
  },
})
