import { isAlias, isMap, isScalar, isSeq } from 'yaml'
import type { CreateScheduledActivityInput } from '../../client/index.js'
import { isJsonObject } from '../../model/json.js'
import { DEFAULT_NODE_PATH, readNodePath } from '../../model/node-path.js'
import { Refusal } from '../../model/refusal.js'
import { normalKey, quoted } from '../../model/text.js'
import { type Remark, Slips } from '../user-file.js'
import { readYaml, type YamlText } from './yaml-text.js'

const SHAPE = 'The file is "activities:" and a list, each item with a key, a schedule and a target.'

/** What `apply` reads. It checks what only the whole file shows, and leaves each activity to the server. */
export class ActivityFile {
  readonly activities: CreateScheduledActivityInput[]
  private readonly yaml: YamlText
  /** For each node its keys, and each key's place in the list. */
  private readonly keys = new Map<string, Map<string, number>>()

  constructor(text: string) {
    this.yaml = readYaml(text)
    const list = this.readList()
    const slips = list.flatMap((item, index) => this.admit(item, index) ?? [])
    if (slips.length > 0) throw new Slips(slips)
    this.activities = list as CreateScheduledActivityInput[]
  }

  has(nodePath: string, key: string): boolean {
    return this.keys.get(nodePath)?.has(key) ?? false
  }

  /** A remark on the line of the field at `path`, or of the nearest field above it that the file has. */
  remark(path: string[], message: string): Remark {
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

  slip(path: string[], message: string): Slips {
    return new Slips([this.remark(path, message)])
  }

  private readList(): unknown[] {
    const { value } = this.yaml
    if (value == null) throw this.slip([], `It is empty. ${SHAPE}`)
    if (!isJsonObject(value)) throw this.slip([], SHAPE)
    const stray = Object.keys(value).find((name) => !/^(activities$|\$schema$|x-)/.test(name))
    if (stray !== undefined) throw this.slip([stray], `${quoted(stray)} does not belong at the top. ${SHAPE}`)
    if (value.activities === null) return []
    if (!Array.isArray(value.activities))
      throw this.slip(['activities'], `There is no list. ${SHAPE} An item starts with "- ".`)
    return value.activities
  }

  private admit(item: unknown, index: number): Remark | undefined {
    const at = (...field: string[]) => ['activities', String(index), ...field]
    if (!isJsonObject(item)) return this.remark(at(), `This item is not an activity. ${SHAPE}`)
    const { key } = item
    if (key == null)
      return this.remark(at(), 'This activity has no `key`, by which apply would find it again. Give it one.')
    if (typeof key !== 'string') return this.remark(at('key'), 'It is not text. Put it in quotes.')
    try {
      const nodePath = readNodePath(String(item.nodePath ?? DEFAULT_NODE_PATH), [])
      const keys = this.keys.get(nodePath) ?? new Map<string, number>()
      const earlier = keys.get(normalKey(key))
      if (earlier === undefined) return void this.keys.set(nodePath, keys.set(normalKey(key), index))
      const { line } = this.remark(['activities', String(earlier), 'key'], '')
      return this.remark(at('key'), `${quoted(key)} is also on line ${line}, in the same node. Keep one.`)
    } catch (error) {
      if (error instanceof Refusal) return this.remark(at('nodePath'), error.message)
      throw error
    }
  }
}
