import { mutate } from '../data/client.js'
import { lazily } from '../data/lazily.js'
import { useLive } from '../data/live.js'
import {
  CatalogWorkflowsDocument,
  DeleteWorkflowDocument,
  OffersDocument,
  type OffersQuery,
  PublishWorkflowDocument,
  type PublishWorkflowInput,
} from '../generated/operations.js'
import { openDialog } from '../ui/dialog-stack.js'
import { Modal } from '../ui/dialog.js'
import { Loaded } from '../ui/page.js'
import { Instant } from '../ui/time.js'
import { counted } from '../ui/words.js'
import { byCode, CODE, Coded, definitionOf, GROUPS, INPUT_SCHEMA, NAME } from './entry.js'
import { Shelf } from './shelf.js'
import { stepsField } from './step-fields.js'

const StepGraph = lazily(() => import('../runs/step-graph.js'))

const WorkflowShelf = ({ offers }: { offers: OffersQuery }) => (
  <Shelf
    noun="workflow"
    operation="publishWorkflow"
    about="A workflow is a graph of steps, each with its own retries. Saving one publishes its next version."
    document={CatalogWorkflowsDocument}
    keyOf={byCode}
    columns={() => [
      {
        title: 'Workflow',
        kind: 'main',
        cell: ({ code, name }) => <Coded code={code} below={name} />,
      },
      {
        title: 'Steps',
        cell: ({ code, steps }) => (
          <button
            className="button plain"
            aria-label={`${counted(steps.length, 'step')} of ${code}`}
            onClick={() =>
              openDialog(
                <Modal key={code} wide title={code}>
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
    fields={[CODE, NAME, stepsField(offers), GROUPS, INPUT_SCHEMA]}
    remove={({ code }) => mutate(DeleteWorkflowDocument, { code })}
    inputOf={definitionOf}
    save={async (changes: PublishWorkflowInput, stored) => {
      // Each version has its steps whole, so one that somebody has published meanwhile would be lost under this.
      const input = { ...(stored?.definition as object | undefined), ...changes }
      await mutate(PublishWorkflowDocument, { input, createOnly: !stored, expectedVersion: stored?.version })
    }}
  />
)

export const Workflows = () => (
  <Loaded live={useLive(OffersDocument, {}, { poll: 15_000 })}>{(offers) => <WorkflowShelf offers={offers} />}</Loaded>
)
