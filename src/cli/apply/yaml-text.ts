// From text to a YAML document. JSON is YAML too.
import { isDeepStrictEqual } from 'node:util'
import {
  type Document,
  isAlias,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml'
import { longNumberAdvice } from '../../model/json-text.js'
import { type Remark, Slips } from '../user-file.js'

export interface YamlText {
  document: Document
  value: unknown
  lineOf(node: unknown): number
}

const TAB_WIDTHS = [2, 4, 8]
const NEEDS_QUOTES = 'A value that starts with *, @ or {{, or has ": " in it, needs quotes, as in cron: "*/5 * * * *".'
const CURES: Partial<Record<YAMLError['code'], string>> = {
  BAD_SCALAR_START: NEEDS_QUOTES,
  BAD_ALIAS: NEEDS_QUOTES,
  BLOCK_AS_IMPLICIT_KEY: 'Line up the keys of one mapping, and put quotes around a value with ": " in it.',
  MULTIPLE_DOCS: 'Keep one "activities:" list, with no "---" inside it, or make several files.',
  TAB_AS_INDENT: 'Indent with spaces.',
}

const CURES_BY_LINE: [RegExp, string][] = [
  [/^```/, "Take out Markdown's ``` lines."],
  [/\u00a0/, 'The line has a no-break space, as text copied from a page may. Type a plain one.'],
  [/:\s+(\*|\{\{)/, NEEDS_QUOTES],
]

/** Editors allow comments in JSON, and YAML would take one for a part of the value before it. */
function withoutJsonComments(text: string): string {
  if (!/^\s*(\/[/*]|\{\s*(\/[/*]|"))/.test(text)) return text
  return text.replace(
    /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?<![^\s,"{}[\]\d])(\/\/.*|\/\*[^]*?\*\/)/g,
    (match, comment?: string) => (comment ? comment.replace(/.+/g, '') : match),
  )
}

function parse(text: string): YamlText | Slips {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, merge: true, resolveKnownTags: false, prettyErrors: false })
  const lineAt = (offset: number) => Math.max(lineCounter.linePos(offset).line, 1)
  const lineOf = (node: unknown) => lineAt((node as Node | null)?.range?.[0] ?? 0)
  // One slip in the syntax brings others in its wake, so only the first is told.
  const error =
    document.errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? document.errors[0] ?? document.warnings[0]
  if (error) {
    const line = lineAt(error.pos[0])
    const written = text.split('\n')[line - 1] ?? ''
    const cure = CURES_BY_LINE.find(([pattern]) => pattern.test(written))?.[1] ?? CURES[error.code] ?? ''
    return new Slips([{ line, message: `${error.message.replace(/; please use.*|\.$/, '')}. ${cure}`.trim() }])
  }
  const slips = lossesIn(document, lineOf)
  if (slips.length > 0) return new Slips(slips)
  try {
    // Shared settings may be named by every activity. Aliases of aliases, which multiply, soon pass this.
    return { document, value: document.toJS({ maxAliasCount: text.length }), lineOf }
  } catch (error) {
    return new Slips([{ line: 1, message: `${(error as Error).message}.` }])
  }
}

/** The path of a value within its item, to go before a message. */
function fieldOf(node: Node, ancestors: readonly unknown[]): string {
  const path = ancestors.flatMap((holder, index) => {
    if (isSeq(holder)) return [String(holder.items.indexOf(ancestors[index + 1] ?? node))]
    return isPair(holder) ? [String(holder.key)] : []
  })
  const field = path.slice(/^\d+$/.test(path[1] ?? '') ? 2 : 0).join('.')
  return field && `${field}: `
}

/** What YAML can say, and JSON would silently turn into something else. */
function lossesIn(document: Document, lineOf: YamlText['lineOf']): Remark[] {
  const slips: Remark[] = []
  const anchors = new Map<string, Node>()
  const add = (node: unknown, message: string) => void slips.push({ line: lineOf(node), message })
  visit(document, {
    Pair(_, { key }) {
      if (!isScalar(key) && !isAlias(key)) add(key, `This key is not text. ${NEEDS_QUOTES}`)
    },
    Node(_, node, ancestors) {
      if (node.anchor) anchors.set(node.anchor, node)
      if (isAlias(node)) {
        const anchored = anchors.get(node.source)
        if (!anchored) add(node, `No anchor above is named "${node.source}". ${NEEDS_QUOTES}`)
        else if (ancestors.includes(anchored)) add(node, 'This alias lies inside its own anchor. Take it out.')
      } else if (isScalar(node) && typeof node.value === 'number') {
        const isWhole = /^([-+]?\d+|0x[\da-f]+|0o[0-7]+)$/i.test(node.source ?? '')
        const isRounded = isWhole && !Number.isSafeInteger(node.value) && String(node.value) !== node.source
        if (isRounded || !Number.isFinite(node.value))
          add(node, `${fieldOf(node, ancestors)}${longNumberAdvice(node.source!)}`)
      }
    },
  })
  return slips
}

/** YAML allows no tabs in an indentation. They are taken where every usual width that fits gives the same values. */
function withTabsExpanded(text: string): YamlText | undefined {
  if (!/^ *\t/m.test(text)) return undefined
  const expand = (indent: string, width: number) =>
    [...indent].reduce((done, each) => done + (each === '\t' ? ' '.repeat(width - (done.length % width)) : each), '')
  const [first, ...others] = TAB_WIDTHS.map((width) =>
    parse(text.replace(/^[ \t]*(-[ \t]+)?/gm, (indent) => expand(indent, width))),
  ).filter((each): each is YamlText => !(each instanceof Slips))
  return others.every(({ value }) => isDeepStrictEqual(value, first!.value)) ? first : undefined
}

export function readYaml(given: string): YamlText {
  const text = withoutJsonComments(given)
  const asWritten = parse(text)
  const read = asWritten instanceof Slips ? (withTabsExpanded(text) ?? asWritten) : asWritten
  if (read instanceof Slips) throw read
  return read
}
