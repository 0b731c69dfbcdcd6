// A call in a transaction has fired, once, if and only if the row that the same transaction wrote is there.
import { groupBy, wasAdmitted } from './history.mjs'

export function* calls({ orders, activities }) {
  if (!orders) return
  if (orders.length === 0) yield 'The application committed nothing.'
  const keyOf = ({ revisions }) => revisions[0].definition.key
  const ordered = [...activities.values()].filter((activity) => keyOf(activity)?.startsWith('order-'))
  const byKey = groupBy(ordered, keyOf)
  for (const key of orders) {
    const runs = (byKey.get(key) ?? []).flatMap((activity) => activity.runs)
    if (runs.length !== 1 || !wasAdmitted(runs[0]) || runs[0].status === 'CANCELLED')
      yield `The committed call ${key} has the runs [${runs.map(({ status }) => status)}].`
    byKey.delete(key)
  }
  for (const key of byKey.keys()) yield `The call ${key} was never committed, and has an activity.`
}
