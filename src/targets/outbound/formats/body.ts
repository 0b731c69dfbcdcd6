import type { EndpointMessage } from '../../../model/endpoint-message.js'
import type { EndpointFormat } from '../../../model/enums.js'
import { instant } from '../../../model/text.js'
import { pagerDutyBody } from './pagerduty.js'
import { slackBody } from './slack.js'

/** The body of the request that takes a message to an HTTP endpoint. */
export function messageBody(message: EndpointMessage, format: EndpointFormat, routingKey: string): string {
  if (format === 'SLACK') return JSON.stringify(slackBody(message))
  if (format === 'PAGERDUTY') return JSON.stringify(pagerDutyBody(message, routingKey))
  return JSON.stringify({ type: message.type, timestamp: instant(message.at), data: message.data })
}
