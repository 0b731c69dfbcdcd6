// The seeded mix of work, from its set-up to its end.
import { setTimeout as sleep } from 'node:timers/promises'
import { isServing } from '../stage/stage.mjs'
import { Underway } from '../waiting.mjs'
import { followingActivities, listeningActivities, recurringActivities, saveRules } from './catalog.mjs'
import { applyActivities, ERRANDS } from './errands.mjs'
import { saveOrderWorkflow } from './orders.mjs'

const ERRAND_GAP = 350
/** Users give up starting more while this many wait. */
const MOST_WAITING = 30

/** The recurring activities that others follow, by their place. */
const FOLLOWED = [5, 8]

/** What the servers acknowledged. */
export const newJournal = () => ({
  activities: [],
  listeners: [],
  edits: [],
  pauses: [],
  manualRuns: [],
  cancellations: [],
  retries: [],
  triggerEvents: [],
  members: [],
  orders: [],
})

export class Work {
  #errands = 0

  constructor(stage) {
    this.stage = stage
    this.random = stage.random.stream('work')
  }

  async begin() {
    const { stage, random } = this
    await saveRules(stage)
    const recurring = recurringActivities(random, stage.receiver.url)
    const followers = followingActivities(
      random,
      stage.receiver.url,
      FOLLOWED.map((index) => `recurring-${index}`),
    )
    const switchedOn = recurring.map((activity) => ({ ...activity, enabled: true }))
    const ids = await applyActivities(stage, 'recurring', [...switchedOn, ...followers])
    await saveOrderWorkflow(stage)
    const orders = {
      schedule: { onEvent: { source: 'none' } },
      overlapPolicy: 'ALLOW',
      target: { workflow: { code: 'order' } },
    }
    ;[stage.ordersId] = await applyActivities(stage, 'orders', [orders])
    stage.recurring = ids.slice(0, recurring.length).map((id, index) => ({ id, ...recurring[index] }))
    stage.journal.listeners = await applyActivities(stage, 'listening', listeningActivities(random, stage.receiver.url))
  }

  /** Starts errands until `faults` has ended, and then waits for those that are under way. */
  async during(faults) {
    const underway = new Underway()
    let over = false
    faults.then(() => (over = true))
    while (!over) {
      const name = `e${++this.#errands}`
      const random = this.random.stream(name)
      if (isServing(this.stage) && underway.size < MOST_WAITING)
        underway.add(random.weighted(ERRANDS).run(this.stage, random, name))
      await sleep(random.between(0, 2 * ERRAND_GAP))
    }
    await underway.done()
  }

  /** Nothing recurs after this, so that the history can come to rest. */
  end() {
    const { callers, recurring } = this.stage
    const remove = ({ id }) => callers.insist('deleteScheduledActivity', { id }, { tolerated: ['NOT_FOUND'] })
    const disable = ({ id }) => callers.insist('setEnabled', { id, enabled: false })
    return Promise.all(recurring.map((activity, index) => (FOLLOWED.includes(index) ? disable : remove)(activity)))
  }
}
