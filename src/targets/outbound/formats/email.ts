// A mail in plain text, and whom a mailto: URL sends it to.
import { unescape } from 'node:querystring'
import type { EndpointMessage } from '../../../model/endpoint-message.js'
import { invalid } from '../../../model/refusal.js'
import { readList } from '../../../model/text.js'
import { cut, oneLine } from './lines.js'

const ADDRESS = /^[^\s\p{Control}@<>()[\]\\",;:?]+@[\p{Letter}\p{Number}][\p{Letter}\p{Number}.-]*$/u
const LONGEST_SUBJECT = 400

export const isAddress = (text: string) => ADDRESS.test(text)

export function recipientsOf(url: string): string[] {
  const addresses = url.slice('mailto:'.length).split(',')
  return readList(addresses, ['url'], (given) => {
    const address = unescape(given).trim()
    if (isAddress(address)) return address
    throw invalid(
      ['url'],
      'This is not a list of e-mail addresses. Write it like mailto:ops@example.com,dev@example.com, with no subject or other fields.',
    )
  })
}

const messageIdOf = (id: string) => `<${id}@punctual>`

export const mailOf = ({ id, topic, title, text, link, at }: EndpointMessage) => ({
  subject: `[Punctual] ${cut(oneLine(title), LONGEST_SUBJECT)}`,
  text: `${[oneLine(title), text, link].filter(Boolean).join('\n\n')}\n`,
  date: new Date(at),
  messageId: messageIdOf(id),
  // So that the all-clear joins the thread of its alert.
  ...(topic !== id && { inReplyTo: messageIdOf(topic), references: messageIdOf(topic) }),
  // No out-of-office reply answers it.
  headers: { 'Auto-Submitted': 'auto-generated' },
})
