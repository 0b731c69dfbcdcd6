import { Dialog } from 'radix-ui'
import { type FormEvent, type ReactNode, useState } from 'react'
import { FormProvider, useForm, type UseFormReturn } from 'react-hook-form'
import { shownZone } from '../shell/preferences.js'
import { closeDialog, Modal, openDialog } from '../ui/dialog.js'
import { Problem } from '../ui/page.js'
import { Controls } from './control.js'
import { faultsOf, type Field, fieldAt, FormFaults, toInput, toValues, type Values } from './fields.js'

interface FormProps {
  form: UseFormReturn<Values>
  /** The ones that are shown now. */
  fields: Field[]
  button: string
  danger?: boolean
  save: (values: Values) => Promise<unknown>
  children: ReactNode
}

/** A time that is half typed reads as empty, and would be dropped without a word. */
function checkTimes(element: HTMLFormElement): void {
  const halfTyped = [...element.querySelectorAll('input')].filter(({ validity }) => validity.badInput)
  if (halfTyped.length === 0) return
  throw new FormFaults(halfTyped.map(({ name }) => ({ path: name, message: 'Give the whole date and time.' })))
}

/** The inside of a dialog. A refusal is shown at its field, or above the buttons when it has none. */
export function Form({ form, fields, button, danger, save, children }: FormProps) {
  const [problem, setProblem] = useState('')
  const { isSubmitting } = form.formState

  function show(error: unknown, element: HTMLFormElement) {
    const faults = faultsOf(error).map((fault) => ({ ...fault, field: fieldAt(fields, fault.path) }))
    for (const { field, message } of faults) if (field) form.setError(field.name, { message })
    setProblem(faults.flatMap(({ field, message }) => (field ? [] : message)).join('\n'))
    const first = element.elements.namedItem(faults.find(({ field }) => field)?.field?.name ?? '')
    if (!(first instanceof HTMLElement)) return
    first.closest('details')?.setAttribute('open', '')
    first.focus()
  }

  function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault()
    if (isSubmitting) return
    const element = event.currentTarget
    form.clearErrors()
    setProblem('')
    const send = async () => {
      checkTimes(element)
      await save(form.getValues())
    }
    form
      .handleSubmit(send)(event)
      .catch((error: unknown) => show(error, element))
  }

  return (
    <FormProvider {...form}>
      <form noValidate onSubmit={submit}>
        {children}
        <div className="dialog-foot">
          {problem && <Problem error={{ message: problem }} />}
          <Dialog.Close className="button">Cancel</Dialog.Close>
          <button className={danger ? 'button danger' : 'button primary'} aria-disabled={isSubmitting}>
            {button}
          </button>
        </div>
      </form>
    </FormProvider>
  )
}

export interface FormDialogProps<Input> {
  title: string
  about?: string
  fields?: Field[]
  initial?: object
  button: string
  danger?: boolean
  /** It may give a dialog that follows this one. */
  save: (input: Input) => Promise<ReactNode | void>
}

export default function FormDialog<Input>({
  title,
  about,
  fields = [],
  initial = {},
  save,
  ...rest
}: FormDialogProps<Input>) {
  const zone = shownZone()
  const form = useForm<Values>({ defaultValues: toValues(fields, initial, zone) })
  async function saveValues(values: Values) {
    const next = await save(toInput(fields, values, zone) as Input)
    if (next) openDialog(next)
    else closeDialog()
  }
  const labelled = fields.map((field) =>
    field.kind === 'time' ? { ...field, label: `${field.label} (${zone})` } : field,
  )
  return (
    <Modal title={title} about={about}>
      <Form form={form} fields={fields} save={saveValues} {...rest}>
        {fields.length > 0 && (
          <div className="dialog-body">
            <Controls fields={labelled} />
          </div>
        )}
      </Form>
    </Modal>
  )
}
