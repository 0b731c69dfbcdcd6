import { accepted, createClient } from 'punctual/client'

const client = createClient({ url: process.env.PUNCTUAL_URL, token: process.env.PUNCTUAL_TOKEN })

const PUBLISH = `mutation ($input: PublishWorkflowInput!) {
  publishWorkflow(input: $input) { userErrors { code field message } }
}`
const input = {
  code: 'invoice',
  inputSchema: { type: 'object', required: ['name', 'seats'] },
  steps: [
    { id: 'price', target: { actionCall: { action: 'invoice.price', input: { seats: '{{ input.seats }}' } } } },
    { id: 'number', needs: [], target: { actionCall: { action: 'invoice.number' } } },
    { id: 'grace', needs: ['price', 'number'], target: { sleep: '2s' } },
    {
      id: 'tell',
      target: {
        notify: {
          title: '{{ input.name }} owes {{ steps.price.output.amount }}',
          message: 'Invoice {{ steps.number.output.number }}',
        },
      },
    },
  ],
}
accepted((await client.request(PUBLISH, { input })).publishWorkflow)
await client.applyActivities({
  activities: [
    {
      key: 'monthly-invoices',
      schedule: { cron: '0 6 1 * *' },
      target: { workflow: { code: 'invoice', inputsFrom: 'customers.list', input: { plan: 'team' } } },
    },
  ],
})
console.log('On the first of each month, monthly-invoices runs the workflow once for each paying customer.')
