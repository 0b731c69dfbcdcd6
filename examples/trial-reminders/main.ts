// Gives Ada a trial whose reminder is due in two seconds, and stops once that is sent.
import { createPunctual } from 'punctual/app'
import { trialActions, trials } from './trials.js'

const actions = trialActions((to, text) => {
  console.log(`To ${to}: ${text}`)
  // Not awaited, since a stop waits for this handler.
  void punctual.stop()
})
const punctual = await createPunctual({ actions, databaseUrl: process.env.DATABASE_URL, schema: 'trials' })

await trials(punctual, actions).setEnd('ada@example.com', new Date(Date.now() + 3 * 86_400_000 + 2000))
