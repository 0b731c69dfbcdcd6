import { Link } from 'wouter'
import { lineageOf } from '../../model/node-path.js'
import { mutate } from '../data/client.js'
import {
  CatalogNodesDocument,
  type CatalogNodesQuery,
  SaveNodeDocument,
  type SaveProjectNodeInput,
} from '../generated/operations.js'
import { Badge } from '../ui/page.js'
import { Lines } from '../ui/table.js'
import { inWords, shortPath } from '../ui/words.js'
import { audienceOf, definitionOf, GROUPS, NAME } from './entry.js'
import { Shelf } from './shelf.js'

type Node = CatalogNodesQuery['rows'][number]
type Props = { node: Node; all: Map<string, Node> }

/** The node and those above it, whose states and groups reach it. The nearest is first. */
const lineOf = ({ node, all }: Props) =>
  lineageOf(node.path)
    .flatMap((path) => all.get(path) ?? [])
    .reverse()

function State(props: Props) {
  const line = lineOf(props)
  const inState = (wanted: Node['state']) => line.find(({ state }) => state === wanted)
  const { state, path } = inState('ARCHIVED') ?? inState('PAUSED') ?? props.node
  return (
    <Lines below={path !== props.node.path && `with ${shortPath(path)}`}>
      <Badge tone={state === 'READY' ? 'good' : 'warn'}>{inWords(state)}</Badge>
    </Lines>
  )
}

function Audience(props: Props) {
  const line = lineOf(props)
  const from = line
    .slice(1)
    .filter(({ groups }) => groups.length > 0)
    .map(({ path }) => shortPath(path))
  return (
    <Lines below={from.length > 0 && `through ${from.join(' and ')}`}>
      {audienceOf({ groups: [...new Set(line.flatMap(({ groups }) => groups))] })}
    </Lines>
  )
}

export const Nodes = () => (
  <Shelf
    noun="node"
    operation="saveProjectNode"
    about="A node is a project, an environment or an asset. It holds activities, and can limit or pause their runs."
    document={CatalogNodesDocument}
    keyOf={({ path }) => path}
    columns={(all) => [
      {
        title: 'Node',
        kind: 'main',
        cell: ({ path }) => (
          <Lines below={path}>
            <Link className="name" href={`/activities?node=${encodeURIComponent(path)}`}>
              {shortPath(path)}
            </Link>
          </Lines>
        ),
      },
      {
        title: 'State',
        cell: (node) => <State node={node} all={all} />,
      },
      { title: 'Open to', kind: 'main extra', cell: (node) => <Audience node={node} all={all} /> },
      { title: 'Most running', kind: 'extra', cell: ({ maxRunning }) => maxRunning ?? '–' },
      { title: 'Most queued', kind: 'extra', cell: ({ maxQueued }) => maxQueued ?? '–' },
    ]}
    fields={[
      { name: 'path', label: 'Path', kind: 'code', required: true, placeholder: '/projects/web/environments/dev' },
      NAME,
      {
        name: 'state',
        label: 'State',
        half: true,
        choices: { READY: 'Ready', PAUSED: 'Paused: runs wait', ARCHIVED: 'Archived: runs are rejected' },
      },
      { name: 'maxRunning', label: 'Most running', kind: 'count', half: true, placeholder: 'Unlimited' },
      { name: 'maxQueued', label: 'Most queued', kind: 'count', half: true, placeholder: 'Unlimited' },
      { ...GROUPS, hint: '* is everyone. Admins always may, and so may the groups of the nodes above.' },
      {
        name: 'alertTo',
        label: 'Alert endpoints',
        kind: 'list',
        hint: 'The codes of those that hear of alerts here and below',
      },
      {
        name: 'gitRemotes',
        label: 'Git remotes',
        shownIf: ({ path }) => !/\/(environments|assets)\/./.test(path.replace(/^\s*\/projects\/[^/]*/, '')),
        rows: {
          noun: 'remote',
          fields: [
            { name: 'name', label: 'Remote’s name', required: true, half: true, placeholder: 'origin' },
            { name: 'url', label: 'Remote’s URL', required: true, half: true, placeholder: 'https://' },
          ],
        },
      },
    ]}
    blank={{ state: 'READY' }}
    inputOf={definitionOf}
    save={async (input: SaveProjectNodeInput, stored) =>
      void (await mutate(SaveNodeDocument, { input, createOnly: !stored }))
    }
  />
)
