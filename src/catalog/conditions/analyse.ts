import type { ASTNode, ParseResult } from '@marcbachmann/cel-js'
import { quoted } from '../../model/text.js'
import type { Analysis } from './messages.js'

const isNode = (value: unknown): value is ASTNode => typeof value === 'object' && value !== null && 'op' in value
const childrenOf = (node: ASTNode) => (node.op === 'value' ? [] : [node.args].flat(2).filter(isNode))
const isSteps = (node: ASTNode) => node.op === 'id' && node.args === 'steps'

/** Takes apart `holder.name` and `holder["name"]`. */
function accessOf(node: ASTNode): { holder: ASTNode; name: string } | null {
  if (node.op === '.' || node.op === '.?') return { holder: node.args[0], name: node.args[1] }
  if (node.op !== '[]' && node.op !== '[?]') return null
  const [holder, key] = node.args
  return key.op === 'value' && typeof key.args === 'string' ? { holder, name: key.args } : null
}

/** The steps that it names, with null where it takes `steps` whole. */
function stepsNamedIn(node: ASTNode): (string | null)[] {
  if (isSteps(node)) return [null]
  const access = accessOf(node)
  if (access && isSteps(access.holder)) return [access.name]
  const step = access && accessOf(access.holder)
  if (step && isSteps(step.holder) && access.name !== 'status' && access.name !== 'output')
    throw new Error(`A step has a \`status\` and an \`output\`, and no ${quoted(access.name)}`)
  return childrenOf(node).flatMap(stepsNamedIn)
}

/** The library's own message also quotes the source, on several lines. */
export function summaryOf(error: unknown): string {
  const { summary, message, range } = error as Error & { summary?: string; range?: { start: number } }
  return `${(summary ?? message).slice(0, 300)}${range ? `, at character ${range.start + 1}` : ''}`
}

export function analyse(text: string, parse: (text: string) => ParseResult): Analysis {
  try {
    const program = parse(text)
    const named = stepsNamedIn(program.ast)
    const { error, type } = program.check()
    if (error) throw error
    if (type !== 'bool' && type !== 'dyn') return { fault: `It gives a value of the type ${type}, and not a boolean` }
    return { steps: named.includes(null) ? null : [...new Set(named as string[])] }
  } catch (error) {
    return { fault: summaryOf(error) }
  }
}
