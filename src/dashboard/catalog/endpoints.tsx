import { Send } from 'lucide-react'
import { toast } from 'sonner'
import { HIDDEN_VALUES } from '../activities/dialog/target-fields.js'
import { mutate } from '../data/client.js'
import {
  CatalogEndpointsDocument,
  DeleteEndpointDocument,
  SaveEndpointDocument,
  type SaveEndpointInput,
  TestEndpointDocument,
} from '../generated/operations.js'
import { attempt } from '../ui/action.js'
import { Badge } from '../ui/page.js'
import { SecretDialog } from '../ui/secret-dialog.js'
import { counted } from '../ui/words.js'
import { byCode, CODE, Coded, definitionOf, GROUPS } from './entry.js'
import { Shelf } from './shelf.js'

async function test(code: string) {
  await mutate(TestEndpointDocument, { code })
  toast.success(`${code} took the test alert`)
}

export const Endpoints = () => (
  <Shelf
    noun="endpoint"
    operation="saveEndpoint"
    about="An endpoint is a saved receiver of HTTP requests, with a signing secret and a rate of its own."
    document={CatalogEndpointsDocument}
    keyOf={byCode}
    columns={() => [
      {
        title: 'Endpoint',
        kind: 'main',
        cell: ({ code, url }) => <Coded code={code} below={url} />,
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
      { name: 'url', label: 'URL', required: true, placeholder: 'https://, or mailto: for e-mail' },
      {
        name: 'format',
        label: 'Format of alerts',
        choices: { '': 'Signed JSON', SLACK: 'Slack', PAGERDUTY: 'PagerDuty', EMAIL: 'E-mail' },
      },
      {
        name: 'routingKey',
        label: 'Integration key',
        kind: 'code',
        shownIf: ({ format }) => format === 'PAGERDUTY',
        hint: 'A stored one is not shown, and an empty field keeps it.',
      },
      {
        name: 'headers',
        label: 'Headers',
        kind: 'json',
        hint: HIDDEN_VALUES,
      },
      { name: 'ratePerMinute', label: 'Attempts a minute', kind: 'count', half: true, placeholder: 'Unlimited' },
      { name: 'price', label: 'Price in credits', kind: 'count', half: true, placeholder: '0' },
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
    itemsOf={({ code }) => [{ title: 'Send a test alert', Icon: Send, act: () => attempt(() => test(code)) }]}
    remove={({ code }) => mutate(DeleteEndpointDocument, { code })}
    inputOf={definitionOf}
    save={async (input: SaveEndpointInput, stored) => {
      const { secret } = await mutate(SaveEndpointDocument, { input, createOnly: !stored })
      return secret ? <SecretDialog title="The endpoint’s signing secret" secret={secret} /> : null
    }}
  />
)
