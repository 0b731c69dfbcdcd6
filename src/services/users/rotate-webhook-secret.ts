import type { Caller } from '../../access/caller.js'
import type { Optional } from '../../model/inputs.js'
import { forbidden } from '../../model/refusal.js'
import { newWebhookSecret, retireSecret } from '../../model/webhook-secret.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findUser } from './find.js'

export const rotateWebhookSecret = (app: App, caller: Caller, given: Optional<{ username: string }>) =>
  mutate(app, caller, { operation: 'rotateWebhookSecret', changesConfig: true }, async (uow, audit) => {
    const username = given.username?.trim() ?? caller.username
    if (username !== caller.username && !caller.isAdmin) {
      throw forbidden(['username'], "Only an admin rotates another user's secret. Leave `username` out for your own.")
    }
    const user = await findUser(uow.credentials, username, ['username'])
    const secret = newWebhookSecret()
    await uow.credentials.changeUser(user, { webhookSecret: secret, ...retireSecret(user.webhookSecret, uow.now) })
    audit.subject = username
    audit.changes = { username }
    return { secret }
  })
