// The title and the text of what people are sent.
import { LIMITS } from '../model/limits.js'
import { invalid } from '../model/refusal.js'
import { renderText } from '../model/template.js'
import { readText, storable } from '../model/text.js'

export function readTitle(title: string): string {
  if (title.trim() === '') throw invalid(['title'], 'The title is blank. Say what it is about.')
  return readText(title, ['title'])
}

/** Cut short, and not refused: whoever sent an event with a long text, its reader should still hear of it. */
export function renderWithin(template: string, scope: () => object, field: string[]): string {
  const text = renderText(template, scope, field)
  const length = Math.max(LIMITS.textLength, template.length)
  return text.length > length ? `${storable(text, length - 1)}…` : text
}
