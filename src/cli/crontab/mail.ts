// MAILTO, as an endpoint that the alerts of the lines below it go to.
import { createHash } from 'node:crypto'
import type { SaveEndpointInput } from '../../client/index.js'
import { quoted } from '../../model/text.js'
import { isAddress } from '../../targets/outbound/formats/email.js'
import { slugOf } from './names.js'

const AS_ALERTS =
  "Mail goes out when a line below begins to fail and when it works again, and not for its output, which is in the run's log. Set PUNCTUAL_SMTP_URL and PUNCTUAL_MAIL_FROM on the server."

/** The digest keeps it apart from the endpoint of other recipients, also one from another crontab. */
function endpointFor(addresses: string[]): SaveEndpointInput {
  const url = `mailto:${addresses.map((address) => address.replace(/[%#{}]/g, encodeURIComponent)).join(',')}`
  const digest = createHash('sha256').update(url).digest('hex').slice(0, 6)
  return { code: `mail-${slugOf(addresses[0])}-${digest}`, format: 'EMAIL', url }
}

export function readMailTo(value: string): { endpoint?: SaveEndpointInput; remarks: string[] } {
  const recipients = [...new Set(value.split(/[\s,]+/).filter(Boolean))]
  const addresses = recipients.filter(isAddress)
  const remarks = recipients
    .filter((each) => !isAddress(each))
    .map(
      (each) =>
        `Not carried over: ${quoted(each)} is not a whole address, and there is no local mail. Write it like ops@example.com.`,
    )
  return addresses.length === 0 ? { remarks } : { endpoint: endpointFor(addresses), remarks: [...remarks, AS_ALERTS] }
}
