import { mutate } from '../data/client.js'
import { CatalogActionsDocument, RegisterActionDocument, type RegisterActionInput } from '../generated/operations.js'
import { Badge } from '../ui/page.js'
import { Lines } from '../ui/table.js'
import { inWords } from '../ui/words.js'
import { audienceOf, byCode, CODE, Coded, GROUPS, INPUT_SCHEMA } from './entry.js'
import { Shelf } from './shelf.js'

export const Actions = () => (
  <Shelf
    noun="action"
    operation="registerAction"
    about="Handlers and commands come from punctual.config.js. One that is added here is carried out by remote workers."
    document={CatalogActionsDocument}
    keyOf={byCode}
    columns={() => [
      {
        title: 'Action',
        kind: 'main',
        cell: ({ code, description }) => <Coded code={code} below={description} />,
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
      {
        name: 'requires',
        label: 'It needs somebody to',
        kind: 'set',
        choices: { CONFIRMATION: 'Confirm it', PROGRESS: 'Follow it', CANCELLATION: 'Be able to stop it' },
        hint: 'With any of these, it cannot be scheduled.',
      },
      { name: 'deprecated', label: 'Deprecated', kind: 'check' },
    ]}
    isFixed={({ kind }) => kind !== 'REMOTE'}
    inputOf={(action) => action}
    save={async (input: RegisterActionInput, stored) =>
      void (await mutate(RegisterActionDocument, { input, createOnly: !stored }))
    }
  />
)
