import type { User } from '../../db/entities/config.js'
import { newWebhookSecret } from '../../model/webhook-secret.js'

export const newUser = (username: string): Omit<User, 'changedIn'> => ({
  username,
  role: 'MEMBER',
  groups: [],
  disabled: false,
  webhookSecret: newWebhookSecret(),
  oldSecret: null,
  oldSecretUntil: null,
  credited: 0,
})
