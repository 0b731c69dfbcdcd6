import { formatNumber, ratioOf } from './report.mjs'

const WIDTH = 720
const LEFT = 230
const RIGHT = 60
const TOP = 44
const ROW = 36

const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .title, .ratio { font-weight: 600 } .note { font-size: 11px; fill: #656d76 }
  .paper { fill: #fff } .grid { stroke: #d8dee4 } .goal { stroke: #1f2328; stroke-width: 2 }
  .met { fill: #2f7ed8 } .missed { fill: #d9932b }`

/** A bar for each goal, on a logarithmic scale that begins below 1×, where Punctual and the peer are equal. */
export function drawChart({ results }) {
  const rows = results.map((result) => ({ ...result, ratio: ratioOf(result) })).filter(({ ratio }) => ratio)
  if (rows.length === 0) throw new Error('There is no ratio to draw. Run a headline workload with its peer.')
  const powers = rows.flatMap(({ ratio, goal }) => [Math.log2(ratio), Math.log2(goal.times)])
  const [least, most] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(...powers))]
  const x = (ratio) => Math.round(LEFT + ((Math.log2(ratio) - least) / (most - least)) * (WIDTH - LEFT - RIGHT))
  const bottom = TOP + rows.length * ROW

  const parts = []
  for (let power = least; power <= most; power++) {
    const at = x(2 ** power)
    parts.push(
      `<line class="grid" x1="${at}" x2="${at}" y1="${TOP}" y2="${bottom}"/>`,
      `<text class="note" x="${at}" y="${bottom + 16}" text-anchor="middle">${formatNumber(2 ** power)}×</text>`,
    )
  }
  rows.forEach(({ ratio, goal }, index) => {
    const y = TOP + index * ROW
    const [from, to] = [x(1), x(ratio)].sort((a, b) => a - b)
    parts.push(
      `<text x="16" y="${y + 16}">${goal.label}</text>`,
      `<text class="note" x="16" y="${y + 29}">against ${goal.against}</text>`,
      `<rect class="${ratio >= goal.times ? 'met' : 'missed'}" x="${from}" y="${y + 9}" width="${to - from}" height="18" rx="2"/>`,
      `<line class="goal" x1="${x(goal.times)}" x2="${x(goal.times)}" y1="${y + 5}" y2="${y + 31}"/>`,
      `<text class="ratio" x="${Math.max(to, x(goal.times)) + 8}" y="${y + 23}">${formatNumber(ratio)}×</text>`,
    )
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 30}" width="${WIDTH}" role="img">
<title>How many times better than the peer Punctual is</title>
<style>${STYLE}
</style>
<rect class="paper" width="100%" height="100%" rx="6"/>
<text class="title" x="16" y="26">Times better than the peer</text>
<text class="note" x="${WIDTH - 16}" y="26" text-anchor="end">logarithmic scale; the black mark is the goal</text>
${parts.join('\n')}
</svg>
`
}
