import type { AppliedChange, AppliedChangeKind } from '../../client/index.js'
import { ActivityFile } from '../apply/activity-file.js'
import { applyInParts } from '../apply/parts.js'
import { connect } from '../connect.js'
import { counted, type Output, printResult, progress, table } from '../terminal.js'
import { readUserFile, Slips } from '../user-file.js'

const KINDS: AppliedChangeKind[] = ['CREATED', 'UPDATED', 'DELETED', 'UNCHANGED']

function describe(changes: AppliedChange[], dryRun?: boolean): string {
  const rows = table(
    changes.filter(({ kind }) => kind !== 'UNCHANGED'),
    {
      CHANGE: ({ kind }) => kind.toLowerCase(),
      KEY: ({ key }) => key,
      NODE: ({ nodePath }) => nodePath,
      FIELDS: ({ fields }) => fields.join(', '),
    },
  )
  const counts = KINDS.map((kind) => {
    const word = kind.toLowerCase()
    return counted(changes.filter((change) => change.kind === kind).length, word, word)
  })
  return `${rows && `${rows}\n`}${counts.join(', ')}.${dryRun ? ' This was a dry run, so nothing has changed.' : ''}`
}

export async function apply(path: string, options: Output & { dryRun?: boolean; prune?: string }): Promise<void> {
  const { dryRun, prune } = options
  try {
    const text = await readUserFile(path)
    progress('Reading the file')
    const file = new ActivityFile(text)
    if (prune !== undefined && file.activities.length === 0) {
      throw file.slip(
        ['activities'],
        'The list is empty, and an empty file never prunes. Delete the last activities by themselves.',
      )
    }
    const changes = await applyInParts(await connect(), file, { dryRun, prune })
    printResult(options, { dryRun: dryRun ?? false, changes }, () => describe(changes, dryRun))
  } catch (error) {
    throw error instanceof Slips ? error.in(path, 'Nothing was applied.') : error
  }
}
