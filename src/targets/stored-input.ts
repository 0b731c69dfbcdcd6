// The `input` of an action call and of a workflow.
import { checkInput, checkUnrenderedInput, type Taker } from '../catalog/input-schema.js'
import type { Optional } from '../model/inputs.js'
import { type Json, readDocument } from '../model/json.js'
import { checkTemplates, render } from '../model/template.js'
import type { FiringContext, Setting, TemplateRoots } from './contract.js'

export const INPUT_FIELD = ['input']

export type GivenInput = Optional<{ input: unknown; literal: boolean }>

export interface StoredInput {
  input?: Json
  /** Nothing in the input is a template. */
  literal?: true
}

export function readStoredInput(given: GivenInput, taker: Taker, setting: Setting, roots: TemplateRoots): StoredInput {
  const input = readDocument(given.input, INPUT_FIELD)
  const literal = given.literal || undefined
  // In a step `input` is the workflow's. In an activity it would be this very document.
  if (!literal) checkTemplates(input, { ...roots, input: setting.nodePath === null }, INPUT_FIELD)
  const comesWithEvent = input === null && roots.event
  if (!comesWithEvent) (literal ? checkInput : checkUnrenderedInput)(taker, input, INPUT_FIELD)
  return { input, literal }
}

export const templatedInput = ({ input, literal }: StoredInput) => (literal ? undefined : input)

export function firedInput({ input, literal }: StoredInput, firing: FiringContext): Json {
  if (firing.input !== undefined) return firing.input
  if (input === undefined) return null
  return literal ? input : render(input, () => firing.scope(), INPUT_FIELD)
}
