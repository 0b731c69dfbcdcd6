// An admin declares the action once. The worker itself then needs only a worker's token.
import { createClient } from 'punctual/client'

const client = createClient({ url: process.env.PUNCTUAL_URL, token: process.env.PUNCTUAL_TOKEN })

await client.registerAction({
  code: 'words.count',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
})
await client.applyActivities({
  activities: [
    {
      key: 'count-words',
      schedule: { every: '1h' },
      target: { actionCall: { action: 'words.count', input: { text: 'Every occurrence has a record' } } },
    },
  ],
})
