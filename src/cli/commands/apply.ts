import type { AppliedChangeKind } from '../../client/index.js'
import { readNodePath } from '../../model/node-path.js'
import { type List, LISTS } from '../apply/apply-file.js'
import { readManifest } from '../apply/manifest.js'
import { type Applied, applyInParts } from '../apply/parts.js'
import { connect } from '../connect.js'
import { counted, note, type Output, printResult, table } from '../terminal.js'
import { Slips } from '../user-file.js'

const KINDS: AppliedChangeKind[] = ['CREATED', 'UPDATED', 'DELETED', 'UNCHANGED']

function describe({ changes, catalogChanges }: Applied, dryRun: boolean): string {
  const all = [
    ...catalogChanges.map(({ list, code, ...rest }) => ({
      ...rest,
      type: LISTS[list.toLowerCase() as List].noun,
      key: code,
      nodePath: '',
    })),
    ...changes.map((change) => ({ ...change, type: catalogChanges.length > 0 ? 'activity' : '' })),
  ]
  const rows = table(
    all.filter(({ kind }) => kind !== 'UNCHANGED'),
    {
      CHANGE: ({ kind }) => kind.toLowerCase(),
      TYPE: ({ type }) => type,
      KEY: ({ key }) => key,
      NODE: ({ nodePath }) => nodePath,
      FIELDS: ({ fields }) => fields.join(', '),
    },
  )
  const counts = KINDS.map((kind) => {
    const word = kind.toLowerCase()
    return counted(all.filter((change) => change.kind === kind).length, word, word)
  })
  return `${rows && `${rows}\n`}${counts.join(', ')}.${dryRun ? ' This was a dry run, so nothing has changed.' : ''}`
}

export async function apply(
  paths: string[],
  options: Output & { dryRun?: boolean; prune?: string; pruneSet?: boolean },
): Promise<void> {
  const { dryRun = false, prune, pruneSet } = options
  const pruning =
    prune === undefined ? (pruneSet ? { pruneSet } : undefined) : { pruneNodePath: readNodePath(prune, []), pruneSet }
  try {
    const manifest = await readManifest(paths)
    if (pruning && ![...manifest.values()].some(({ list }) => list === 'activities')) {
      throw new Error(
        'Nothing was applied: no activity is listed, and an empty list never prunes. Delete the last ones with "punctual delete".',
      )
    }
    const applied = await applyInParts(await connect(), manifest, { dryRun, pruning })
    printResult(options, { dryRun, ...applied }, () => describe(applied, dryRun))
    for (const { code, warnings } of applied.catalogChanges)
      for (const warning of warnings) note(`Calendar ${code}: ${warning}`)
  } catch (error) {
    throw error instanceof Slips ? error.in(paths[0]!, 'Nothing was applied.') : error
  }
}
