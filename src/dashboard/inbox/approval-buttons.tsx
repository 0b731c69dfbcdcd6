import { toast } from 'sonner'
import { useCaller } from '../data/caller.js'
import { mutate } from '../data/client.js'
import { ask } from '../forms/ask.js'
import { AnswerApprovalDocument, type QuestionFragment } from '../generated/operations.js'

/** The dialog repeats the question, so that a list which has moved under the pointer gets no answer meant for another. */
const askToAnswer = ({ id, title }: QuestionFragment, approve: boolean) =>
  ask<{ note?: string }>({
    title: approve ? 'Approve this?' : 'Deny this?',
    about: title,
    fields: [{ name: 'note', label: 'Note', placeholder: 'Why, for whoever looks later' }],
    button: approve ? 'Approve' : 'Deny',
    danger: !approve,
    async save({ note }) {
      await mutate(AnswerApprovalDocument, { id, approve, note })
      toast.success(approve ? 'Approved' : 'Denied', { description: title })
    },
  })

export const ApprovalButtons = ({ approval }: { approval: QuestionFragment }) =>
  useCaller().may('answerApproval') && (
    <div className="row last" role="group" aria-label={approval.title}>
      <button className="button" onClick={() => askToAnswer(approval, false)}>
        Deny
      </button>
      <button className="button primary" onClick={() => askToAnswer(approval, true)}>
        Approve
      </button>
    </div>
  )

/** On the page of a run that waits for the caller. */
export const Question = ({ approval }: { approval: QuestionFragment }) => (
  <div className="question row">
    <strong>{approval.title}</strong>
    <ApprovalButtons approval={approval} />
  </div>
)
