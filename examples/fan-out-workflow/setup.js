import { mutate } from '../mutate.js'

await mutate('publishWorkflow', 'PublishWorkflowInput', {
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
})
await mutate('applyScheduledActivities', 'ApplyScheduledActivitiesInput', {
  activities: [
    {
      key: 'monthly-invoices',
      schedule: { cron: '0 6 1 * *' },
      target: { workflow: { code: 'invoice', inputsFrom: 'customers.list', input: { plan: 'team' } } },
    },
  ],
})
console.log('On the first of each month, monthly-invoices runs the workflow once for each paying customer.')
