import type { Optional } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import type { Message } from '../../model/outcome.js'
import { checkTemplates, hasTemplate } from '../../model/template.js'
import { readText } from '../../model/text.js'
import type { Route } from '../contract.js'
import { readHttpUrl, withOriginOnly } from '../http-url.js'
import { fieldsOf, type Kind } from '../kind.js'
import { readTitle, renderWithin } from '../message-text.js'
import { IN_PROCESS } from '../traits.js'

type NotifyInput = { title: string } & Optional<{ message: string; url: string }>

interface NotifyTarget extends Message {
  type: 'NOTIFY'
}

const ROUTE: Route = { queue: 'notify', traits: IN_PROCESS }

export const notify: Kind<NotifyInput, NotifyTarget> = {
  type: 'NOTIFY',
  member: 'notify',

  read(input, stored, _setting, roots) {
    const title = readTitle(input.title)
    // Earlier versions stored longer messages, and those can be saved back.
    const message =
      input.message === stored?.message ? input.message : input.message && readText(input.message, ['message'])
    checkTemplates({ title, message: message ?? null }, { ...roots, input: true }, [])
    const url = input.url == null ? null : readHttpUrl(input.url, ['url'])
    return withoutBlanks<NotifyTarget>({ type: 'NOTIFY', title, message, url })
  },

  asInput: fieldsOf,
  redacted: withOriginOnly,

  admit(target, firing) {
    const input = firing.input ?? null
    if (!hasTemplate(target.title) && !hasTemplate(target.message)) return { target, input }
    const scope = () => firing.scope()
    const rendered = { ...target, title: renderWithin(target.title, scope, ['title']) }
    if (target.message) rendered.message = renderWithin(target.message, scope, ['message'])
    return { target: rendered, input }
  },

  route: () => ROUTE,
  templated: (target) => [target.title, target.message ?? null],
  sparesAgentQuotas: true,
  usesNotifyQuota: true,

  executor: () => ({
    serves: (queue) => queue === ROUTE.queue,
    // The engine stores the notification in the commit that ends the run.
    attempt: (_attempt, target) => ({ kind: 'succeeded', output: null, notification: fieldsOf(target) }),
  }),
}
