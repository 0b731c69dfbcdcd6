import { useState } from 'react'
import { useForm } from 'react-hook-form'
import { shownZone } from '../shell/preferences.js'
import { Modal } from '../ui/dialog.js'
import { Controls } from './controls.js'
import { changesOf, type Field, toInput, toValues, type Values } from './fields.js'
import { Form, type Save } from './form.js'

export interface FormDialogProps<Input> {
  title: string
  about?: string
  fields?: Field[]
  /** What a new thing starts with. */
  initial?: object
  /** What is being edited. Only the fields that were changed are saved, so a colleague's changes to others stay. */
  stored?: object
  button: string
  danger?: boolean
  save: Save<Input>
}

export default function FormDialog<Input>({
  title,
  about,
  fields = [],
  stored,
  initial = stored ?? {},
  save,
  ...rest
}: FormDialogProps<Input>) {
  const [opened] = useState(() => toValues(fields, initial))
  const form = useForm<Values>({ defaultValues: opened })
  async function saveValues(values: Values, idempotencyKey: string) {
    const inputOf = (values: Values) => toInput(fields, values, shownZone())
    return save((stored ? changesOf(inputOf(opened), inputOf(values)) : inputOf(values)) as Input, idempotencyKey)
  }
  return (
    <Modal title={title} about={about}>
      <Form form={form} fields={fields} save={saveValues} {...rest}>
        {fields.length > 0 && (
          <div className="dialog-body">
            <Controls fields={fields} />
          </div>
        )}
      </Form>
    </Modal>
  )
}
