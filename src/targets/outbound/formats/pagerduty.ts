// An event of PagerDuty's Events API v2.
import type { EndpointMessage } from '../../../model/endpoint-message.js'
import { instant } from '../../../model/text.js'
import { cut, oneLine } from './lines.js'

const LONGEST_SUMMARY = 1024

export function pagerDutyBody(message: EndpointMessage, routingKey: string): object {
  const { topic, tone, title, text, link, at, nodePath, data } = message
  const event = { routing_key: routingKey, dedup_key: topic }
  if (tone === 'allClear') return { ...event, event_action: 'resolve' }
  return {
    ...event,
    event_action: 'trigger',
    payload: {
      summary: cut(oneLine(text ? `${title}: ${text}` : title), LONGEST_SUMMARY),
      source: nodePath,
      severity: tone === 'trouble' ? 'error' : 'info',
      timestamp: instant(at),
      custom_details: data,
    },
    client: 'Punctual',
    ...(link && { client_url: link, links: [{ href: link, text: 'Open in Punctual' }] }),
  }
}
