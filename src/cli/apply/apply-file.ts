import { isAlias, isMap, isScalar, isSeq } from 'yaml'
import { isJsonObject, type JsonObject } from '../../model/json.js'
import { DEFAULT_NODE_PATH, readNodePath } from '../../model/node-path.js'
import { Refusal } from '../../model/refusal.js'
import { normalKey, quoted } from '../../model/text.js'
import { type Remark, Slips } from '../user-file.js'
import { readYaml, type YamlText } from './yaml-text.js'

/** For each list, what its items are called, and the field by which apply finds one again. */
export const LISTS = {
  nodes: { noun: 'node', by: 'path' },
  calendars: { noun: 'calendar', by: 'code' },
  endpoints: { noun: 'endpoint', by: 'code' },
  workflows: { noun: 'workflow', by: 'code' },
  activities: { noun: 'activity', by: 'key' },
} as const

export type List = keyof typeof LISTS

export interface Item {
  list: List
  value: JsonObject
  /** The same for two items that stand for one thing. */
  identity: string
  /** A remark on the line of one of its fields. */
  remark(field: string[], message: string): Remark
}

const SHAPE =
  'The file is "activities:" and a list, each item with a key, a schedule and a target. It may also have a "set:", and lists of "nodes:", "calendars:", "endpoints:" and "workflows:".'

const isList = (name: string): name is List => Object.hasOwn(LISTS, name)

export const activityIdentity = (nodePath: unknown, key: string, createdFor?: unknown) =>
  JSON.stringify([
    readNodePath(String(nodePath ?? DEFAULT_NODE_PATH), ['nodePath']),
    normalKey(key),
    createdFor ?? null,
  ])

function identityOf(list: List, value: JsonObject, name: string): string {
  if (list === 'activities') return activityIdentity(value.nodePath, name, value.createdFor)
  return `${list} ${list === 'nodes' ? readNodePath(name, ['path']) : name.trim()}`
}

/** One file that `apply` reads. It checks the file's shape, and leaves each item to the server. */
export class ApplyFile {
  readonly items: Item[] = []
  private readonly yaml: YamlText

  constructor(text: string) {
    this.yaml = readYaml(text)
    const { set, ...top } = this.readTop()
    const slips: Remark[] = []
    for (const list of Object.keys(top).filter(isList)) {
      const values = top[list] ?? []
      if (!Array.isArray(values)) throw this.slip([list], `There is no list. An item starts with "- ".`)
      for (const [index, value] of values.entries()) {
        const ofSet = list === 'activities' && set != null && isJsonObject(value)
        const slip = this.admit(list, index, ofSet ? { ...value, set: value.set ?? set } : value)
        if (slip) slips.push(slip)
      }
    }
    if (slips.length > 0) throw new Slips(slips)
  }

  /** A remark on the line of the field at `path`, or of the nearest field above it that the file has. */
  private remark(path: string[], message: string): Remark {
    let node: unknown = this.yaml.document.contents
    let line = this.yaml.lineOf(node)
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.yaml.document)
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined
      const place = pair?.key ?? (isSeq(node) ? node.items[Number(step)] : undefined)
      if (!place) break
      line = this.yaml.lineOf(place)
      node = pair ? pair.value : place
    }
    const field = path.slice(2).join('.')
    return { line, message: field ? `${field}: ${message}` : message }
  }

  private slip(path: string[], message: string): Slips {
    return new Slips([this.remark(path, message)])
  }

  private readTop(): JsonObject {
    const { value } = this.yaml
    if (value == null) throw this.slip([], `It is empty. ${SHAPE}`)
    if (!isJsonObject(value)) throw this.slip([], SHAPE)
    const stray = Object.keys(value).find((name) => !isList(name) && !/^(set$|\$schema$|x-)/.test(name))
    if (stray !== undefined) throw this.slip([stray], `${quoted(stray)} does not belong at the top. ${SHAPE}`)
    if (!Object.keys(value).some(isList)) throw this.slip([], `There is no list. ${SHAPE}`)
    // A name that a template left blank must not turn into "no set", whose pruning reaches other activities.
    if ('set' in value && (typeof value.set !== 'string' || value.set.trim() === ''))
      throw this.slip(['set'], 'The set is not a name. Write it like set: "billing", or leave it out.')
    return value
  }

  private admit(list: List, index: number, value: unknown): Remark | undefined {
    const { noun, by } = LISTS[list]
    const remark = (field: string[], message: string) => this.remark([list, String(index), ...field], message)
    if (!isJsonObject(value)) return remark([], `This item is no ${noun}. Write its fields, such as "${by}: …".`)
    const name = value[by]
    if (name == null)
      return remark([], `This ${noun} has no \`${by}\`, by which apply would find it again. Give it one.`)
    if (typeof name !== 'string') return remark([by], 'It is not text. Put it in quotes.')
    try {
      return void this.items.push({ list, value, identity: identityOf(list, value, name), remark })
    } catch (error) {
      if (error instanceof Refusal) return remark(error.field, error.message)
      throw error
    }
  }
}
