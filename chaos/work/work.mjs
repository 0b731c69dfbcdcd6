// The seeded mix of work, from its set-up to its end.
import { setTimeout as sleep } from 'node:timers/promises'
import { isServing } from '../stage/stage.mjs'
import { Underway } from '../waiting.mjs'
import { listeningActivities, recurringActivities, saveRules } from './catalog.mjs'
import { applyActivities, ERRANDS } from './errands.mjs'

const ERRAND_GAP = 350
/** Users give up starting more while this many wait. */
const MOST_WAITING = 30

/** What the servers acknowledged. */
export const newJournal = () => ({
  activities: [],
  listeners: [],
  edits: [],
  pauses: [],
  manualRuns: [],
  cancellations: [],
  triggerEvents: [],
  members: [],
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
    const ids = await applyActivities(stage, 'recurring', recurring)
    stage.recurring = ids.map((id, index) => ({ id, ...recurring[index] }))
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
    return Promise.all(recurring.map(remove))
  }
}
