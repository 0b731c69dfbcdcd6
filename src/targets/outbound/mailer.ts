import { Secrets } from '../../catalog/secrets.js'
import type { EndpointMessage } from '../../model/endpoint-message.js'
import type { Result } from '../../model/outcome.js'
import { failure } from '../failure.js'
import type { MailSettings } from '../kind.js'
import { mailOf, recipientsOf } from './formats/email.js'

/** Mail servers allow one client few connections. */
export const MAILS_AT_ONCE = 4
const SILENCE = 30_000
const TIMEOUTS = { connectionTimeout: SILENCE, greetingTimeout: SILENCE, socketTimeout: SILENCE }

/** Sends one mail over a connection of its own. Throws a Refusal if a secret has spoilt the saved URL. */
export async function sendMail(
  settings: MailSettings | undefined,
  savedUrl: string,
  message: EndpointMessage,
): Promise<Result> {
  // Retried, as a missing secret is: another server may have the settings, or this one after a restart.
  if (!settings)
    return failure('SMTP_ERROR', 'The server cannot send mail. Set PUNCTUAL_SMTP_URL and PUNCTUAL_MAIL_FROM.', true)
  const secrets = new Secrets()
  const to = recipientsOf(secrets.fillUrl(savedUrl))
  const { createTransport } = await import('nodemailer')
  const transport = createTransport({ ...TIMEOUTS, url: settings.smtpUrl })
  try {
    const { rejected } = await transport.sendMail({ from: settings.from, to, ...mailOf(message) })
    if (rejected.length === 0) return { kind: 'succeeded', output: null }
    // Not retried, or the others would get it again each time.
    return failure(
      'SMTP_ERROR',
      secrets.mask(`The mail server refused these recipients: ${rejected.join(', ')}.`),
      false,
    )
  } catch (error) {
    const { message: why, responseCode = 0 } = error as Error & { responseCode?: number }
    return failure('SMTP_ERROR', secrets.mask(`The mail could not be sent: ${why}`), responseCode < 500)
  } finally {
    transport.close()
  }
}
