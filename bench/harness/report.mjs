import { median } from './lists.mjs'

export const formatNumber = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 })

/** How many times better than the goal's peer Punctual's median is. Undefined when either did not run. */
export function ratioOf({ goal, figures }) {
  const [ours, theirs] = ['punctual', goal?.against].map((name) => figures.find(({ contender }) => contender === name))
  if (!ours || !theirs) return undefined
  const ratio = median(ours.values) / median(theirs.values)
  return ours.unit === 'ms' ? 1 / ratio : ratio
}

const verdict = (met) => (met ? 'met' : 'MISSED')

function boundOf({ values, atMost, atLeast }) {
  if (atMost !== undefined) return `at most ${formatNumber(atMost)}: ${verdict(median(values) <= atMost)}`
  if (atLeast !== undefined) return `at least ${formatNumber(atLeast)}: ${verdict(median(values) >= atLeast)}`
  return ''
}

function table(rows) {
  const width = (column) => Math.max(...rows.map((row) => row[column].length))
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(width(column))).join('  ')}`.trimEnd())
}

function goalRow(result) {
  const ratio = ratioOf(result)
  if (ratio === undefined) return []
  const { against, times } = result.goal
  return [[result.name, `${formatNumber(ratio)}× ${against}`, `goal ${times}×`, verdict(ratio >= times)]]
}

function section(result) {
  const labels = [...new Set(result.figures.map(({ label }) => label))]
  const rows = labels
    .flatMap((label) => result.figures.filter((figure) => figure.label === label))
    .map((figure) => {
      const { label, contender, values, unit } = figure
      const spread = `(${formatNumber(Math.min(...values))} to ${formatNumber(Math.max(...values))}, ${values.length} rounds)`
      return [
        label,
        result.goal ? contender : '',
        `${formatNumber(median(values))} ${unit}`,
        values.length > 1 ? spread : '',
        boundOf(figure),
        figure.note ?? '',
      ]
    })
  return [
    '',
    `${result.name}: ${result.title}`,
    ...table(rows),
    ...result.faults.map(({ contender, round, text }) => `  ! ${contender}, round ${round}: ${text}`),
  ]
}

export function formatReport({ machine, scale, results }) {
  const goals = results.flatMap(goalRow)
  return [
    `${machine}. Medians, with the lowest and the highest round.`,
    ...(scale === 1 ? [] : [`Sizes are ${scale} times those named, so the goals and bounds do not apply.`]),
    ...results.flatMap(section),
    ...(goals.length > 0 ? ['', 'Times better than the peer', ...table(goals)] : []),
  ].join('\n')
}
