import { invalid } from '../model/refusal.js'
import { quoted } from '../model/text.js'

const STEP_ID = /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,63}$/u

export interface GraphStep {
  id: string
  needs: string[]
  /** Every step that has succeeded by the time this one starts. */
  ancestors: string[]
}

/** The steps' ids and needs, checked. A refusal's field starts at the step's index. */
export function readStepGraph(given: { id: string; needs?: string[] | null }[]): GraphStep[] {
  const ids = given.map(({ id }) => id.trim())
  const indexOf = new Map<string, number>()
  for (const [index, id] of ids.entries()) {
    const field = [String(index), 'id']
    if (!STEP_ID.test(id)) {
      throw invalid(field, `${quoted(id)} is not a step id. Use up to 64 letters, digits, dashes and underscores.`)
    }
    if (indexOf.has(id)) throw invalid(field, `Two steps have the id ${quoted(id)}. Rename one.`)
    indexOf.set(id, index)
  }

  const needs = given.map((step, index) => {
    const named = step.needs?.map((id) => id.trim()) ?? (index === 0 ? [] : [ids[index - 1]!])
    const unknown = named.findIndex((id) => !indexOf.has(id))
    if (unknown < 0) return [...new Set(named)]
    throw invalid(
      [String(index), 'needs', String(unknown)],
      `The step ${quoted(ids[index]!)} needs ${quoted(named[unknown]!)}, and no step has that id. Add it, or correct the id.`,
    )
  })

  const known = new Map<string, string[]>()
  function ancestorsOf(id: string, trail: string[]): string[] {
    const index = indexOf.get(id)!
    if (trail.includes(id)) {
      const cycle = [...trail.slice(trail.indexOf(id)), id].join(' needs ')
      throw invalid(
        [String(index), 'needs'],
        `The steps form a cycle: ${cycle}. Remove one of those needs; a step with no \`needs\` needs the one before it.`,
      )
    }
    if (known.has(id)) return known.get(id)!
    const below = [...trail, id]
    const found = new Set(needs[index])
    for (const need of needs[index]!) for (const each of ancestorsOf(need, below)) found.add(each)
    known.set(id, [...found])
    return known.get(id)!
  }
  return ids.map((id, index) => ({ id, needs: needs[index]!, ancestors: ancestorsOf(id, []) }))
}
