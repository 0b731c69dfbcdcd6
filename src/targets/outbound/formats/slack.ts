// An incoming webhook's message. Mattermost and others take the same.
import type { EndpointMessage } from '../../../model/endpoint-message.js'
import { cut, oneLine } from './lines.js'

/** Slack asks that a message stay within this, and splits longer ones. */
const LONGEST_MESSAGE = 4000
const LONGEST_TITLE = 1500
const SIGNS = { trouble: '🔴 ', allClear: '✅ ', news: '' }
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** Slack reads mentions and links between < and >. Mattermost reads a bare @name too, unless a space of no width splits it. */
function escaped(text: string, length: number): string {
  const whole = text.replace(/[&<>]/g, (mark) => ENTITIES[mark]!).replace(/(?<![a-z\d])@(?=\w)/gi, '@\u200b')
  return cut(whole, length).replace(/&[a-z]*…$/, '…')
}

export function slackBody({ tone, title, text, link }: EndpointMessage): object {
  const first = SIGNS[tone] + escaped(oneLine(title), LONGEST_TITLE)
  const last = link ?? ''
  const lines = [first, escaped(text, LONGEST_MESSAGE - first.length - last.length - 2), last]
  // Without mrkdwn, the * and _ of an error stay what they are. A bare URL is a link all the same.
  return { text: lines.filter(Boolean).join('\n'), mrkdwn: false, unfurl_links: false }
}
