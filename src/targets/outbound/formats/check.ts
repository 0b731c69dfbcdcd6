// Whether an endpoint's format, URL and routing key fit each other. URLs and keys come with their secrets filled in.
import type { EndpointFormat } from '../../../model/enums.js'
import { invalid } from '../../../model/refusal.js'
import { isMailto, readHttpUrl } from '../../http-url.js'
import { checkLiteralAddress } from '../request-parts.js'
import { recipientsOf } from './email.js'

const PAGERDUTY_PATH = '/v2/enqueue'
const ROUTING_KEY_LENGTH = 32

/** The one format that the receiver takes, where its URL tells. */
export function formatOfReceiver(url: string): EndpointFormat | null {
  if (isMailto(url)) return 'EMAIL'
  const { hostname = '', pathname = '' } = URL.parse(url) ?? {}
  if (/^hooks\.slack(-gov)?\.com$/.test(hostname) && pathname.startsWith('/services/')) return 'SLACK'
  return /^events(\.eu)?\.pagerduty\.com$/.test(hostname) ? 'PAGERDUTY' : null
}

export function checkUrl(format: EndpointFormat, url: string): void {
  const needed = formatOfReceiver(url)
  if (format === 'EMAIL' && needed === 'EMAIL') return void recipientsOf(url)
  if (format === 'EMAIL')
    throw invalid(['url'], 'The format EMAIL takes a URL like mailto:ops@example.com. Give one, or another format.')
  // A target brings a body of its own, so any HTTP receiver can be a STANDARD endpoint.
  if (needed === 'EMAIL' || (needed !== null && needed !== format && format !== 'STANDARD'))
    throw invalid(['format'], `The receiver at this URL does not take the format ${format}. Give ${needed}.`)
  checkLiteralAddress(readHttpUrl(url, ['url']), true, ['url'])
  if (format === 'PAGERDUTY' && needed === format && new URL(url).pathname !== PAGERDUTY_PATH)
    throw invalid(['url'], `Alerts go to PagerDuty's Events API v2. Give ${new URL(url).origin}${PAGERDUTY_PATH}.`)
}

export function checkRoutingKey(format: EndpointFormat, url: string, key: string | null): void {
  const field = ['routingKey']
  if (format !== 'PAGERDUTY' && key !== null)
    throw invalid(field, `The format ${format} has no use for a routing key. Leave it out, or give PAGERDUTY.`)
  if (format !== 'PAGERDUTY') return
  const cure = 'Give the key of an Events API v2 integration of your PagerDuty service.'
  if (!key) throw invalid(field, `The format PAGERDUTY needs a routing key. ${cure}`)
  if (formatOfReceiver(url) === format && key.length !== ROUTING_KEY_LENGTH)
    throw invalid(field, `A routing key has ${ROUTING_KEY_LENGTH} characters, and this has ${key.length}. ${cure}`)
}
