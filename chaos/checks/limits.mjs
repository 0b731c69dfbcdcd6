// Quotas and wallets hold, and refuse nobody who has room.
import { PRICE } from '../work/catalog.mjs'
import { groupBy, wasAdmitted } from './history.mjs'

export function* limits({ journal, activities, balances }) {
  const owned = groupBy(activities.values(), ({ owner }) => owner)
  for (const { username, quota, credit } of journal.members) {
    const runs = owned.get(username)?.flatMap((activity) => activity.runs) ?? []
    const admitted = runs.filter(wasAdmitted).length
    const left = credit - PRICE * runs.filter(({ status }) => status === 'SUCCEEDED').length
    const refusedFor = (cause) => runs.some(({ reason }) => reason === cause)
    if (admitted > quota) yield `${username} has a quota of ${quota}, and fired ${admitted}.`
    if (admitted < quota && refusedFor('QUOTA')) yield `${username} was refused at ${admitted} of ${quota} fires.`
    if (left < 0) yield `${username} had ${credit} credits, and spent ${credit - left}.`
    if (balances.get(username) !== left)
      yield `${username} should have ${left} credits, and has ${balances.get(username)}.`
    if (credit - PRICE * admitted >= PRICE && refusedFor('INSUFFICIENT_FUNDS'))
      yield `${username} was refused with credit left.`
  }
}
