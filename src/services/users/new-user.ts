import type { User } from '../../db/entities/credentials.js'
import { newWebhookSecret } from '../../model/webhook-secret.js'

export const newUser = (username: string): User => ({
  username,
  role: 'MEMBER',
  groups: [],
  disabled: false,
  webhookSecret: newWebhookSecret(),
  oldSecret: null,
  oldSecretUntil: null,
})
