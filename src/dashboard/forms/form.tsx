import { type FormEvent, type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react'
import { FormProvider, type UseFormReturn } from 'react-hook-form'
import { v4 as uuid } from 'uuid'
import { shownZone } from '../shell/preferences.js'
import { showFailure } from '../ui/action.js'
import { useDialog, useWarning, type Warning } from '../ui/dialog-stack.js'
import { faultsOf } from '../ui/faults.js'
import { Problem } from '../ui/page.js'
import { type Field, holds, placeFaults, type Values } from './fields.js'
import { FormFaults } from './form-faults.js'
import { SettingContext } from './setting.js'

/** It may give a dialog that follows this one. The key is the form's own, so sending it again repeats nothing. */
export type Save<Input> = (input: Input, idempotencyKey: string) => Promise<ReactElement | null | void>

interface FormProps {
  form: UseFormReturn<Values>
  fields: Field[]
  /** Where a field of the form names it. Otherwise it is the pages'. */
  zone?: string
  /** Those that were found while typing, before anything was sent. */
  problems?: Record<string, string>
  button: string
  danger?: boolean
  save: Save<Values>
  children: ReactNode
}

const UNSAVED: Warning = {
  title: 'Discard your changes?',
  about: 'What you have entered is not saved.',
  stay: 'Keep editing',
  leave: 'Discard',
}
const SAVING: Warning = {
  title: 'Close before the server has answered?',
  about: 'The save goes on. If it is refused, you are told, and what you have entered is gone.',
  stay: 'Wait',
  leave: 'Close it',
}

/** A time that is half typed reads as empty, and would be dropped without a word. */
function checkTimes(element: HTMLFormElement): void {
  const halfTyped = [...element.querySelectorAll('input')].filter(({ validity }) => validity.badInput)
  if (halfTyped.length === 0) return
  throw new FormFaults(halfTyped.map(({ name }) => ({ path: name, message: 'Give the whole date and time.' })))
}

/** The inside of a dialog, which closes once it is saved. A refusal is shown at its field, or else above the buttons. */
export function Form({ form, fields, zone, problems: found, button, danger, save, children }: FormProps) {
  const dialog = useDialog()
  const element = useRef<HTMLFormElement>(null)
  const [idempotencyKey] = useState(() => uuid())
  const [isSaving, setSaving] = useState(false)
  const [refusals, setRefusals] = useState<Record<string, string>>({})
  const [failures, setFailures] = useState(0)
  useWarning(form.formState.isDirty ? (isSaving ? SAVING : UNSAVED) : null)

  useEffect(() => {
    const controls = [...element.current!.querySelectorAll<HTMLElement>('[name]')]
    controls.find((control) => control.getAttribute('name')! in refusals)?.focus()
  }, [failures])

  async function submit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault()
    if (isSaving) return
    const values = form.getValues()
    setSaving(true)
    setRefusals({})
    try {
      checkTimes(event.currentTarget)
      const next = await save(values, idempotencyKey)
      if (next) dialog.followWith(next)
      dialog.close()
    } catch (error) {
      if (dialog.isOpen) setRefusals(placeFaults(faultsOf(error), fields, values))
      else showFailure(error)
      setFailures(failures + 1)
    }
    setSaving(false)
  }

  function forgetRefusal({ target }: FormEvent) {
    const { name } = target as HTMLInputElement
    const others = Object.entries(refusals).filter(([path]) => !holds(path, name))
    if (others.length < Object.keys(refusals).length) setRefusals(Object.fromEntries(others))
  }

  const setting = {
    zone: zone ?? shownZone(),
    namesZone: zone === undefined,
    problems: { ...found, ...refusals },
    refusals,
    clearProblems: () => setRefusals({}),
  }
  return (
    <FormProvider {...form}>
      <SettingContext value={setting}>
        <form ref={element} noValidate onSubmit={submit} onChange={forgetRefusal}>
          {children}
          <div className="dialog-foot">
            {refusals[''] && <Problem error={new FormFaults([{ path: '', message: refusals[''] }])} />}
            <button type="button" className="button" onClick={isSaving ? dialog.dismiss : dialog.close}>
              Cancel
            </button>
            <button className={danger ? 'button danger' : 'button primary'} aria-disabled={isSaving}>
              {button}
            </button>
          </div>
        </form>
      </SettingContext>
    </FormProvider>
  )
}
