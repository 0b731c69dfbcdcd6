// Faults of the servers, the workers and the database. One that finds no victim returns false, and is not counted.
import { setTimeout as sleep } from 'node:timers/promises'
import { LEASE } from '../stage/stage.mjs'
import { COMMIT, LOCK } from './links.mjs'

const HOUR = 3_600_000
const CLOCK_OFFSETS = [0, 2000, -2000, 90_000, -90_000, HOUR, -HOUR, 9000 * HOUR, -9000 * HOUR]

async function taking(random, candidates, act) {
  const victim = random.pick(candidates.filter(({ taken }) => !taken))
  if (!victim) return false
  victim.taken = true
  const struck = await act(victim)
  victim.taken = false
  return struck
}

const pastTheLease = (random) => random.between(LEASE + 500, 2.5 * LEASE)

export async function kill(victim) {
  await victim.end('SIGKILL')
  await victim.start()
}

/** Strikes just as the server sends a statement that matches. */
async function aimed(server, pattern, strike) {
  let striking
  const came = await server.proxy.atNext(pattern, () => (striking = strike(server)))
  await striking
  return came
}

async function restartInTurn({ servers, complaints }) {
  for (const server of servers) {
    while (server.taken) await sleep(50)
    server.taken = true
    const code = await server.end('SIGTERM')
    if (code !== 0) complaints.push(`${server.name} answered SIGTERM with the exit code ${code}.`)
    await server.start()
    server.taken = false
  }
}

const crashOne = (random, nodes) =>
  taking(random, nodes, async (node) => {
    await node.crash()
    await sleep(random.between(0, 1.5 * LEASE))
    await node.start()
  })

/** A start is slow on a busy machine, where overlapping restarts would leave the other faults nothing to strike. */
const oneAtATime = (strike) => (stage, random) => taking(random, [stage.restarts], () => strike(stage, random))
export const onServer = (act) => (stage, random) =>
  taking(random, stage.servers, (server) => act(server, random, stage))
const onWorker = (act) => (stage, random) => taking(random, stage.workers, (worker) => act(worker, random))

export const PROCESS_FAULTS = [
  { name: 'server: kill -9', weight: 3, strike: oneAtATime(onServer(kill)) },
  {
    name: 'server: kill -9 as it commits',
    weight: 4,
    strike: oneAtATime(onServer((server) => aimed(server, COMMIT, kill))),
  },
  {
    name: 'server: SIGSTOP past its lease',
    weight: 3,
    strike: onServer((server, random) => server.freezeFor(pastTheLease(random))),
  },
  {
    name: 'server: SIGSTOP past its lease, holding locks',
    weight: 3,
    strike: onServer((server, random) => aimed(server, LOCK, () => server.freezeFor(pastTheLease(random)))),
  },
  { name: 'servers: SIGTERM, one after the other', weight: 1, strike: oneAtATime(restartInTurn) },
  {
    name: 'server: wall clock jumps, by 2 s to a year',
    weight: 9,
    strike: ({ servers }, random) => random.pick(servers).setClock(random.pick(CLOCK_OFFSETS)),
  },
  {
    name: 'application: kill -9 in its transactions',
    weight: 3,
    strike: ({ application }, random) => taking(random, [application], kill),
  },
  { name: 'worker: kill -9', weight: 1.5, strike: onWorker(kill) },
  {
    name: 'worker: SIGSTOP past its lease',
    weight: 3,
    strike: onWorker((worker, random) => worker.freezeFor(pastTheLease(random))),
  },
  {
    name: 'database: crash and restart',
    weight: 2,
    strike: ({ database }, random) => crashOne(random, [database]),
  },
  {
    name: 'Citus worker: crash and restart',
    weight: 4,
    strike: ({ database }, random) => crashOne(random, database.workers),
  },
]
