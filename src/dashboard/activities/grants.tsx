import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import { distinct } from '../data/distinct.js'
import { ask } from '../forms/ask.js'
import { type Access, type ActivityDetailFragment, SetGrantDocument } from '../generated/operations.js'
import { Card } from '../ui/page.js'
import { Lines, Table } from '../ui/table.js'
import { useRights } from './rights.js'

const ACCESS = { '': 'No access', READ: 'May see it and its runs', WRITE: 'May see it and change it' }

const askToGrant = (activityId: string, agent: { id: string; name: string }, access?: Access) =>
  ask<{ access?: Access }>({
    title: `Access of ${agent.name}`,
    about: 'An agent still asks you before it runs or deletes an activity.',
    fields: [{ name: 'access', label: 'Access', choices: ACCESS }],
    initial: { access },
    button: 'Save',
    save: async (input) => void (await mutate(SetGrantDocument, { activityId, agentId: agent.id, ...input })),
  })

/** The caller's agents, and any other that has a grant. */
export function Grants({ activity }: { activity: ActivityDetailFragment }) {
  const may = useRights(activity)
  const caller = useCaller()
  const agents = distinct([...activity.grants.map(({ agent }) => agent), ...caller.agents])
  if (agents.length === 0 || caller.agent) return null
  const accessOf = (id: string) => activity.grants.find(({ agent }) => agent.id === id)?.access
  return (
    <Card title="Agents">
      <Table
        label="Grants"
        rows={agents.toSorted((a, b) => a.id.localeCompare(b.id))}
        keyOf={({ id }) => id}
        empty={null}
        columns={[
          {
            title: 'Agent',
            kind: 'main',
            cell: ({ id, name }) => <Lines below={ACCESS[accessOf(id) ?? '']}>{name}</Lines>,
          },
          may('setGrant') && {
            title: 'Change',
            kind: 'end',
            // The one that it is bound to keeps its access.
            cell: (agent) =>
              agent.id !== activity.agent?.id && (
                <button
                  className="button"
                  aria-label={`Change the access of ${agent.name}`}
                  onClick={() => askToGrant(activity.id, agent, accessOf(agent.id))}
                >
                  Change
                </button>
              ),
          },
        ]}
      />
    </Card>
  )
}
