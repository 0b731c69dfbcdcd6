import { lazy } from 'react'
import { Link, useParams } from 'wouter'
import { mutate } from '../data/client.js'
import { zoneNames } from '../data/zones.js'
import type { Field } from '../forms/fields.js'
import * as api from '../generated/operations.js'
import { SecretDialog } from '../ui/code.js'
import { Modal, openDialog } from '../ui/dialog.js'
import { shortPath } from '../ui/filters.js'
import { Badge, Page, Tabs } from '../ui/page.js'
import { Lines } from '../ui/table.js'
import { Instant } from '../ui/time.js'
import { counted, inWords } from '../ui/words.js'
import { Shelf } from './shelf.js'

const StepGraph = lazy(() => import('../runs/step-graph.js'))

const CODE: Field = { name: 'code', label: 'Code', kind: 'code', required: true, half: true }
const NAME: Field = { name: 'name', label: 'Name', half: true }
const GROUPS: Field = {
  name: 'groups',
  label: 'Groups that may use it',
  kind: 'list',
  hint: '* is everyone. With none, only admins may.',
}
const INPUT_SCHEMA: Field = { name: 'inputSchema', label: 'JSON Schema of its input', kind: 'json' }

const byCode = ({ code }: { code: string }) => code
const definitionOf = ({ definition }: { definition: unknown }) => definition
const audienceOf = ({ groups }: { groups: string[] }) =>
  groups.includes('*') ? 'Everyone' : groups.join(', ') || 'Admins'

const Nodes = () => (
  <Shelf
    noun="node"
    about="A node is a project, an environment or an asset. It holds activities, and can limit or pause their runs."
    document={api.CatalogNodesDocument}
    keyOf={({ path }) => path}
    columns={[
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
        cell: ({ state }) => <Badge tone={state === 'READY' ? 'good' : 'warn'}>{inWords(state)}</Badge>,
      },
      { title: 'Open to', kind: 'main extra', cell: (node) => <Lines>{audienceOf(node)}</Lines> },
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
      { name: 'maxRunning', label: 'Most running', kind: 'number', half: true, placeholder: 'Unlimited' },
      { name: 'maxQueued', label: 'Most queued', kind: 'number', half: true, placeholder: 'Unlimited' },
      GROUPS,
      {
        name: 'gitRemotes',
        label: 'Git remotes',
        kind: 'json',
        placeholder: '[{ "name": "origin", "url": "https://…" }]',
        hint: 'On projects only',
      },
    ]}
    blank={{ state: 'READY' }}
    inputOf={definitionOf}
    save={async (input: api.SaveProjectNodeInput) => void (await mutate(api.SaveNodeDocument, { input }))}
  />
)

const Actions = () => (
  <Shelf
    noun="action"
    about="Handlers and commands come from punctual.config.js. One that is added here is carried out by remote workers."
    document={api.CatalogActionsDocument}
    keyOf={byCode}
    columns={[
      {
        title: 'Action',
        kind: 'main',
        cell: ({ code, description }) => (
          <Lines below={description}>
            <code>{code}</code>
          </Lines>
        ),
      },
      {
        title: 'Kind',
        cell: ({ kind, deprecated }) =>
          deprecated ? <Badge tone="warn">Deprecated</Badge> : <Badge>{inWords(kind)}</Badge>,
      },
      { title: 'Open to', kind: 'main extra', cell: (action) => <Lines>{audienceOf(action)}</Lines> },
    ]}
    fields={[
      { ...CODE, half: false },
      { name: 'description', label: 'Description' },
      GROUPS,
      INPUT_SCHEMA,
      { name: 'deprecated', label: 'Deprecated', kind: 'check' },
    ]}
    inputOf={(action) => (action.kind === 'REMOTE' ? action : null)}
    save={async (input: api.RegisterActionInput) => void (await mutate(api.RegisterActionDocument, { input }))}
  />
)

const Workflows = () => (
  <Shelf
    noun="workflow"
    about="A workflow is a graph of steps, each with its own retries. Saving one publishes its next version."
    document={api.CatalogWorkflowsDocument}
    keyOf={byCode}
    columns={[
      {
        title: 'Workflow',
        kind: 'main',
        cell: ({ code, name }) => (
          <Lines below={name}>
            <code>{code}</code>
          </Lines>
        ),
      },
      {
        title: 'Steps',
        cell: ({ code, steps }) => (
          <button
            className="button plain"
            onClick={() =>
              openDialog(
                <Modal wide title={code}>
                  <StepGraph steps={steps} />
                </Modal>,
              )
            }
          >
            {counted(steps.length, 'step')}
          </button>
        ),
      },
      { title: 'Version', kind: 'extra', cell: ({ version }) => version },
      { title: 'Published', kind: 'extra', cell: ({ publishedAt }) => <Instant at={publishedAt} /> },
    ]}
    fields={[
      CODE,
      NAME,
      {
        name: 'steps',
        label: 'Steps',
        kind: 'json',
        required: true,
        placeholder: '[{ "id": "wait", "target": { "sleep": "1m" } }]',
        hint: 'Saving publishes the next version.',
      },
      GROUPS,
      INPUT_SCHEMA,
    ]}
    inputOf={definitionOf}
    save={async (input: api.PublishWorkflowInput) => void (await mutate(api.PublishWorkflowDocument, { input }))}
  />
)

const Endpoints = () => (
  <Shelf
    noun="endpoint"
    about="An endpoint is a saved receiver of HTTP requests, with a signing secret and a rate of its own."
    document={api.CatalogEndpointsDocument}
    keyOf={byCode}
    columns={[
      {
        title: 'Endpoint',
        kind: 'main',
        cell: ({ code, url }) => (
          <Lines below={url}>
            <code>{code}</code>
          </Lines>
        ),
      },
      {
        title: 'State',
        cell: ({ enabled }) => <Badge tone={enabled ? 'good' : 'warn'}>{enabled ? 'Enabled' : 'Disabled'}</Badge>,
      },
      { title: 'Attempts a minute', kind: 'extra', cell: ({ ratePerMinute }) => ratePerMinute ?? '–' },
      { title: 'Price', kind: 'extra', cell: ({ price }) => (price ? counted(price, 'credit') : 'Free') },
    ]}
    fields={[
      CODE,
      { name: 'events', label: 'Event names', kind: 'list', half: true, placeholder: 'Any' },
      { name: 'url', label: 'URL', required: true, placeholder: 'https://' },
      {
        name: 'headers',
        label: 'Headers',
        kind: 'json',
        hint: 'Stored values are shown as null, and null keeps them.',
      },
      { name: 'ratePerMinute', label: 'Attempts a minute', kind: 'number', half: true, placeholder: 'Unlimited' },
      { name: 'price', label: 'Price in credits', kind: 'number', half: true, placeholder: '0' },
      GROUPS,
      { name: 'enabled', label: 'Enabled', kind: 'check' },
      {
        name: 'rotateSecret',
        label: 'Make a new signing secret',
        kind: 'check',
        hint: 'The old one signs too, for one more day.',
      },
    ]}
    blank={{ enabled: true }}
    inputOf={definitionOf}
    save={async (input: api.SaveEndpointInput) => {
      const { secret } = await mutate(api.SaveEndpointDocument, { input })
      return secret && <SecretDialog title="The endpoint’s signing secret" secret={secret} />
    }}
  />
)

const Calendars = () => (
  <Shelf
    noun="calendar"
    about="A calendar lists holidays, freezes or quiet hours, in which activities skip or wait."
    document={api.CatalogCalendarsDocument}
    keyOf={byCode}
    columns={[
      {
        title: 'Calendar',
        kind: 'main',
        cell: ({ code, name }) => (
          <Lines below={name}>
            <code>{code}</code>
          </Lines>
        ),
      },
      { title: 'Time zone', cell: ({ timeZone }) => timeZone },
    ]}
    fields={[
      CODE,
      NAME,
      { name: 'timeZone', label: 'Time zone', placeholder: 'UTC', suggestions: zoneNames() },
      {
        name: 'dates',
        label: 'Whole days',
        kind: 'lines',
        half: true,
        placeholder: '2030-12-25',
        hint: 'One to a line',
      },
      {
        name: 'crons',
        label: 'Minutes, as cron expressions',
        kind: 'lines',
        half: true,
        placeholder: '* 22-23 * * *',
        hint: 'One to a line',
      },
      {
        name: 'periods',
        label: 'Periods',
        kind: 'json',
        placeholder: '[{ "from": "2030-12-20T00:00:00Z", "to": "2031-01-06T00:00:00Z" }]',
      },
      { name: 'ics', label: 'The text of an iCalendar file', kind: 'prose' },
    ]}
    inputOf={definitionOf}
    save={async (input: api.SaveCalendarInput) => {
      const { warnings } = await mutate(api.SaveCalendarDocument, { input })
      if (warnings.length === 0) return
      return (
        <Modal title="Saved, with parts left out">
          <div className="dialog-body">
            {warnings.map((warning, index) => (
              <p key={index}>{warning}</p>
            ))}
          </div>
        </Modal>
      )
    }}
  />
)

const SHELVES = Object.entries({ Nodes, Actions, Workflows, Endpoints, Calendars })

export default function CatalogPage() {
  const { tab } = useParams<{ tab?: string }>()
  const Chosen = SHELVES.find(([title]) => title.toLowerCase() === tab)?.[1] ?? Nodes
  return (
    <Page title="Catalog">
      <Tabs
        label="Catalog"
        links={Object.fromEntries(SHELVES.map(([title]) => [title, `/catalog/${title.toLowerCase()}`]))}
      />
      <Chosen />
    </Page>
  )
}
