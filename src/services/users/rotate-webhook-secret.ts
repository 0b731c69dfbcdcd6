import type { Caller } from '../../access/caller.js'
import { User } from '../../db/entities/config.js'
import type { Optional } from '../../model/inputs.js'
import { forbidden } from '../../model/refusal.js'
import { newWebhookSecret, retireSecret } from '../../model/webhook-secret.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findUser } from './find.js'

export const rotateWebhookSecret = (app: App, caller: Caller, given: Optional<{ username: string }>) =>
  mutate(app, caller, { operation: 'rotateWebhookSecret', changesConfig: true }, (uow, audit) => {
    const username = given.username?.trim() ?? caller.username
    if (username !== caller.username && !caller.isAdmin) {
      throw forbidden(['username'], "Only an admin rotates another user's secret. Leave `username` out for your own.")
    }
    const user = findUser(uow.configCache, username, ['username'])
    const secret = newWebhookSecret()
    uow.saveConfig(User, { ...user, webhookSecret: secret, ...retireSecret(user.webhookSecret, uow.now) })
    audit.changes = { username }
    return { secret }
  })
