import { lazy } from 'react'
import { openDialog } from '../ui/dialog.js'
import type { FormDialogProps } from './form.js'

const FormDialog = lazy(() => import('./form.js')) as typeof import('./form.js').default

/** Opens a form, or with no fields a question. */
export const ask = <Input,>(props: FormDialogProps<Input>) => openDialog(<FormDialog key={props.title} {...props} />)
