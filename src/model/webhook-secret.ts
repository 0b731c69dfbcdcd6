import { randomBytes } from 'node:crypto'

const PREFIX = 'whsec_'
const OLD_SECRET_SIGNS_FOR = 24 * 3_600_000

/** What an endpoint or a user keeps of the secret that was last rotated away. */
interface OldSecret {
  oldSecret: string | null
  oldSecretUntil: number | null
}

/** A signing secret in the form that Standard Webhooks libraries take. */
export const newWebhookSecret = () => PREFIX + randomBytes(32).toString('base64')

export const signingKeyOf = (secret: string) => Buffer.from(secret.slice(PREFIX.length), 'base64')

/** It goes on signing for a while, so that receivers can change over without refusing a request. */
export const retireSecret = (secret: string, now: number): OldSecret => ({
  oldSecret: secret,
  oldSecretUntil: now + OLD_SECRET_SIGNS_FOR,
})

export const signingSecrets = (secret: string, { oldSecret, oldSecretUntil }: OldSecret, now: number) =>
  oldSecret !== null && now < (oldSecretUntil ?? 0) ? [secret, oldSecret] : [secret]
