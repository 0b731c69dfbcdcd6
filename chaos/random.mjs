import { createHash } from 'node:crypto'

/** Choices that follow from the seed alone. Each user takes a stream of its own name, so that none shifts another's. */
export function randomOf(seed) {
  let drawn = 0
  const fraction = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1))
  return {
    between,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[between(0, items.length - 1)],
    /** One of the items, each as likely as its `weight`. */
    weighted(items) {
      let left = fraction() * items.reduce((sum, { weight }) => sum + weight, 0)
      return items.find(({ weight }) => (left -= weight) < 0)
    },
    stream: (name) => randomOf(`${seed}/${name}`),
  }
}
