// Faults of the network: between a server and the database, and between a worker or a subscriber and the servers.
import { setTimeout as sleep } from 'node:timers/promises'
import { chooseUp, LEASE } from '../stage/stage.mjs'

/** The statements that end a transaction, and those that lock rows, by their text or their prepared name. */
export const COMMIT = /\bcommit\0/
export const LOCK = /for no key update|lock-/

const onProxyOf = (group) => (act) => (stage, random) => act(chooseUp(stage[group], random).proxy, random)
const [ofServer, ofWorker, ofSubscriber] = ['servers', 'workers', 'subscribers'].map(onProxyOf)

function toEveryLink(proxy, act) {
  const links = proxy.links().filter(({ silent }) => !silent)
  links.forEach(act)
  return links.length > 0
}

const cutAll = (proxy) => toEveryLink(proxy, (link) => link.cut())
const cutAtReplyTo = (pattern) => (proxy) => proxy.atNext(pattern, (link) => (link.atReply = () => link.cut()))

async function partition(proxy, random) {
  const heal = proxy.partition()
  await sleep(random.between(LEASE, 2 * LEASE))
  heal()
}

/** The server is told that the link is gone, and its commit reaches the database later all the same. */
async function delayCommit(proxy, random) {
  let delivered
  const came = await proxy.atNext(COMMIT, (link, bytes) => {
    link.cutNearSide()
    delivered = sleep(random.between(20, 1500)).then(() => link.far.end(bytes))
  })
  await delivered
  return came
}

async function stall(proxy, random) {
  const links = proxy.links()
  for (const { far } of links) far.pause()
  await sleep(random.between(2000, 12_000))
  for (const { far } of links) far.resume()
  return links.length > 0
}

export const LINK_FAULTS = [
  { name: 'database link: all cut', weight: 8, strike: ofServer(cutAll) },
  {
    name: 'database link: all left hanging',
    weight: 1.5,
    strike: ofServer((p) => toEveryLink(p, (link) => link.hang())),
  },
  { name: 'database link: partition past the lease', weight: 1.5, strike: ofServer(partition) },
  {
    name: 'database link: cut while it holds locks, unknown to the database',
    weight: 3,
    strike: ofServer((proxy) => proxy.atNext(LOCK, (link) => (link.atReply = () => link.cutNearSide()))),
  },
  { name: "database link: cut at a commit's reply", weight: 14, strike: ofServer(cutAtReplyTo(COMMIT)) },
  {
    name: "database link: left hanging at a commit's reply",
    weight: 3,
    strike: ofServer((proxy) => proxy.atNext(COMMIT, (link) => (link.atReply = () => link.hang()))),
  },
  { name: 'database link: cut, and the commit arrives later', weight: 6, strike: ofServer(delayCommit) },
  { name: "worker link: cut at a claim's reply", weight: 2, strike: ofWorker(cutAtReplyTo(/claimRuns/)) },
  { name: "worker link: cut at a result's reply", weight: 2, strike: ofWorker(cutAtReplyTo(/finishRun/)) },
  { name: 'subscriber: stalls', weight: 5, strike: ofSubscriber(stall) },
  { name: 'subscriber: cut', weight: 5, strike: ofSubscriber(cutAll) },
]
