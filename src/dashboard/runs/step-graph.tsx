import '@xyflow/react/dist/style.css'
import { Graph, layout } from '@dagrejs/dagre'
import { Background, Controls, Handle, type Node, type NodeProps, Position, ReactFlow } from '@xyflow/react'
import { useMemo } from 'react'
import { navigate } from 'wouter/use-browser-location'
import type { ChildRunFragment } from '../generated/operations.js'
import { Badge } from '../ui/page.js'
import { remarkOnStep, StepStatus, toneOfStep } from './step-status.js'

const IS_NARROW = matchMedia('(width < 760px)').matches
const SIZE = { width: 150, height: 64 }
/** In place of the library's hint, which tells of moving and deleting. */
const KEYS = 'Enter opens the run of a step that has started.'

interface Step {
  id: string
  needs: string[]
}
type StepNode = Node<{ run?: ChildRunFragment }>

const StepBox = ({ id, data: { run } }: NodeProps<StepNode>) => (
  <div
    className={`step ${run ? toneOfStep(run) : 'unreached'} ${run?.status === 'SKIPPED' ? 'skipped' : ''}`}
    title={(run && remarkOnStep(run)) ?? undefined}
  >
    <Handle type="target" position={IS_NARROW ? Position.Top : Position.Left} isConnectable={false} />
    <strong className="clip" title={id}>
      {id}
    </strong>
    {run ? <StepStatus run={run} /> : <Badge>Not started</Badge>}
    <Handle type="source" position={IS_NARROW ? Position.Bottom : Position.Right} isConnectable={false} />
  </div>
)
const NODE_TYPES = { step: StepBox }

/** Steps go by their places in the list, since the layout keeps its nodes in a plain object, whatever their names. */
function positionsOf(steps: Step[]) {
  const graph = new Graph()
    .setGraph({ rankdir: IS_NARROW ? 'TB' : 'LR', nodesep: 20, ranksep: 44 })
    .setDefaultEdgeLabel(() => ({}))
  const keys = new Map(steps.map(({ id }, place) => [id, String(place)]))
  for (const key of keys.values()) graph.setNode(key, { ...SIZE })
  for (const { id, needs } of steps) for (const need of needs) graph.setEdge(keys.get(need)!, keys.get(id)!)
  layout(graph)
  return [...keys.values()].map((key) => graph.node(key) as { x: number; y: number }).map(({ x, y }) => ({ x, y }))
}

export default function StepGraph({ steps, runs = [] }: { steps: Step[]; runs?: ChildRunFragment[] }) {
  const positions = useMemo(() => positionsOf(steps), [steps])
  const runOf = (id?: string) => runs.find(({ cause, stepId }) => cause !== 'NOTICE' && stepId === id)
  function open(id?: string) {
    const run = runOf(id)
    if (run) navigate(`/runs/${run.id}`)
  }
  const nodes = steps.map(({ id, needs }, place): StepNode => ({
    id,
    type: 'step',
    position: positions[place]!,
    ...SIZE,
    measured: SIZE,
    data: { run: runOf(id) },
    ariaLabel: needs.length > 0 ? `${id}, after ${needs.join(' and ')}` : id,
  }))
  const edges = steps.flatMap(({ id, needs }) =>
    needs.map((need) => ({
      id: JSON.stringify([need, id]),
      source: need,
      target: id,
      animated: runOf(id)?.status === 'RUNNING' && !runOf(id)?.waitsUntil,
    })),
  )
  return (
    <div className="graph" onKeyDown={({ key, target }) => key === 'Enter' && open((target as HTMLElement).dataset.id)}>
      <ReactFlow
        aria-label="The steps as a graph"
        nodes={nodes}
        edges={edges}
        ariaLabelConfig={{ 'node.a11yDescription.default': KEYS, 'node.a11yDescription.keyboardDisabled': KEYS }}
        nodeTypes={NODE_TYPES}
        fitView
        fitViewOptions={{ maxZoom: 1 }}
        minZoom={0.1}
        nodesDraggable={false}
        edgesFocusable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        onNodeClick={(_event, { id }) => open(id)}
      >
        <Background />
        <Controls showInteractive={false} orientation="horizontal" />
      </ReactFlow>
    </div>
  )
}
