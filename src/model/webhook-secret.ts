import { randomBytes } from 'node:crypto'

const PREFIX = 'whsec_'

/** A signing secret in the form that Standard Webhooks libraries take. */
export const newWebhookSecret = () => PREFIX + randomBytes(32).toString('base64')

export const signingKeyOf = (secret: string) => Buffer.from(secret.slice(PREFIX.length), 'base64')
