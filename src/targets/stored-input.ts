// The `input` of an action call and of a workflow.
import { checkUnrenderedInput, type Taker } from '../catalog/input-schema.js'
import { type Json, readDocument } from '../model/json.js'
import { checkTemplates, render } from '../model/template.js'
import type { FiringContext, Setting, TemplateRoots } from './contract.js'

export const INPUT_FIELD = ['input']

export function readStoredInput(given: unknown, taker: Taker, setting: Setting, roots: TemplateRoots): Json {
  const input = readDocument(given, INPUT_FIELD)
  // In a step `input` is the workflow's. In an activity it would be this very document.
  checkTemplates(input, { ...roots, input: setting.nodePath === null }, INPUT_FIELD)
  const comesWithEvent = input === null && roots.event
  if (!comesWithEvent) checkUnrenderedInput(taker, input, INPUT_FIELD)
  return input
}

export function firedInput(stored: Json | undefined, firing: FiringContext): Json {
  if (firing.input !== undefined) return firing.input
  return stored === undefined ? null : render(stored, () => firing.scope(), INPUT_FIELD)
}
