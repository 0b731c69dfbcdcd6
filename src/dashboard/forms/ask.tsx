import { lazily } from '../data/lazily.js'
import { openDialog } from '../ui/dialog-stack.js'
import type { FormDialogProps } from './form-dialog.js'

const load = () => import('./form-dialog.js')
const FormDialog = lazily(load) as typeof import('./form-dialog.js').default

// Fetched once the first page stands, so that a form opens at once, and during an outage too.
setTimeout(() => load().catch(() => {}), 2000)

/** A form, or with no fields a question. A `save` gives one to follow its own dialog. */
export const question = <Input,>(props: FormDialogProps<Input>) => <FormDialog key={props.title} {...props} />

export const ask = <Input,>(props: FormDialogProps<Input>) => void openDialog(question(props))
