// Runs every trial, one at a time, with the contenders taking turns.
import { now } from './clock.mjs'
import { times } from './lists.mjs'
import { Overrun, Trial } from './trial.mjs'

const MOST_PATIENCE = 16
const USUAL_TRIAL = 20_000

/** Each round begins with another contender, so that none always follows the same one. */
function turnsOf(result, { rounds, only }) {
  const { contenders = ['punctual'], group } = result.workload
  const chosen = contenders.filter((name) => !only || only.includes(name))
  return times(rounds ?? result.workload.rounds ?? (group === 'headline' ? 3 : 1), (round) =>
    chosen.map((_, index) => ({ result, round: round + 1, contender: chosen[(index + round) % chosen.length] })),
  ).flat()
}

async function runTurn({ result, round, contender }, settings) {
  const { workload, figures, faults, patience } = result
  const name = `${workload.name}-${round}`
  const trial = new Trial({ ...settings, name, contender, patience: patience[contender] ?? 1 })
  try {
    await workload.run(trial)
  } catch (error) {
    if (error instanceof Overrun && trial.patience < MOST_PATIENCE) patience[contender] = trial.patience * 2
    else trial.fault(`failed: ${error instanceof Overrun ? 'the set-up was never ready in time' : error.message}`)
  } finally {
    await trial.close()
  }
  faults.push(...trial.faults.map((text) => ({ contender, round, text })))
  if (patience[contender] > trial.patience) return runTurn({ result, round, contender }, settings)
  for (const { value, ...figure } of trial.figures) {
    const same = figures.find((other) => other.contender === contender && other.label === figure.label)
    if (same) same.values.push(value)
    else figures.push({ contender, ...figure, values: [value] })
  }
  return trial
}

/** Calls `onTurn` after each trial, and resolves to a result for each workload. */
export async function runRounds(workloads, settings, onTurn) {
  const results = workloads.map((workload) => ({ workload, figures: [], faults: [], patience: {} }))
  const turns = results.flatMap((result) => turnsOf(result, settings))
  // The time that a workload would spend waiting for the clock goes to other trials that fit into it.
  const waiting = turns.filter(({ result }) => result.workload.bestStart)
  const free = turns.filter((turn) => !waiting.includes(turn))
  const fits = ({ result }) =>
    result.workload.group !== 'long' &&
    now() + (result.longestTrial ?? USUAL_TRIAL) < waiting[0].result.workload.bestStart(settings.scale)

  while (waiting.length + free.length > 0) {
    const filler = waiting.length === 0 ? 0 : free.findIndex(fits)
    const [turn] = filler < 0 ? waiting.splice(0, 1) : free.splice(filler, 1)
    const start = now()
    const trial = await runTurn(turn, settings)
    const took = now() - start
    turn.result.longestTrial = Math.max(turn.result.longestTrial ?? 0, took)
    onTurn(trial, took)
  }
  return results.map(({ workload: { name, title, goal }, figures, faults }) => ({ name, title, goal, figures, faults }))
}
