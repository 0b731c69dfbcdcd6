// Calls the API as a careful client does, on whichever server is up.
import { setTimeout as sleep } from 'node:timers/promises'
import { createClient } from '../../dist/src/client/index.js'
import { chooseUp, isServing, TOKEN, urlOf } from '../stage/stage.mjs'

const PATIENCE = 8000
const MOST_TRIES = 200
const NO_ANSWER = ['UNREACHABLE', 'DATABASE_UNAVAILABLE']

const ACTIVITY = 'scheduledActivity { id revision enabled disabledNote }'
const RUN = 'run { id status }'
/** For each mutation, the types of its arguments and what is read from its payload. */
const MUTATIONS = {
  answerApproval: [{ id: 'ID!', approve: 'Boolean!' }],
  applyScheduledActivities: [{ input: 'ApplyScheduledActivitiesInput!' }, 'changes { id }'],
  backfill: [{ id: 'ID!', from: 'DateTime!', to: 'DateTime!' }],
  cancelRun: [{ id: 'ID!' }, RUN],
  createScheduledActivity: [{ input: 'CreateScheduledActivityInput!' }, ACTIVITY],
  createToken: [{ input: 'CreateTokenInput!' }, 'secret token { id }'],
  creditWallet: [{ username: 'String!', amount: 'Int!', idempotencyKey: 'String!' }],
  deleteScheduledActivity: [{ id: 'ID!' }],
  publishEvent: [{ input: 'PublishEventInput!' }, 'triggerEvent { id }'],
  publishWorkflow: [{ input: 'PublishWorkflowInput!' }],
  registerAction: [{ input: 'RegisterActionInput!' }],
  retryRun: [{ id: 'ID!' }, RUN],
  retryRuns: [{ filter: 'RunFilter!' }],
  revokeToken: [{ id: 'ID!' }],
  runNow: [{ id: 'ID!', input: 'JSON', idempotencyKey: 'String' }, RUN],
  saveEndpoint: [{ input: 'SaveEndpointInput!' }],
  saveProjectNode: [{ input: 'SaveProjectNodeInput!' }],
  saveUser: [{ input: 'SaveUserInput!' }],
  setEnabled: [{ id: 'ID!', enabled: 'Boolean!', until: 'DateTime', note: 'String' }, ACTIVITY],
  setQuota: [{ input: 'SetQuotaInput!' }],
  updateScheduledActivity: [{ id: 'ID!', input: 'UpdateScheduledActivityInput!' }, ACTIVITY],
}

function documentOf(field) {
  const [types, selection = ''] = MUTATIONS[field]
  const declared = Object.entries(types).map(([name, type]) => `$${name}: ${type}`)
  const passed = Object.keys(types).map((name) => `${name}: $${name}`)
  return `mutation (${declared}) { result: ${field}(${passed}) { ${selection} userErrors { code message } } }`
}

export class Callers {
  answered = 0
  unanswered = 0

  constructor(stage) {
    this.stage = stage
    this.random = stage.random.stream('callers')
  }

  /** The field `result`, or null when no answer came, and the call may or may not have taken effect. */
  async ask(document, variables, token = TOKEN) {
    const { request } = createClient({ url: urlOf(chooseUp(this.stage.servers, this.random)), token })
    try {
      const { result } = await request(document, variables, { signal: AbortSignal.timeout(PATIENCE) })
      this.answered++
      return result
    } catch (error) {
      if (error.name !== 'TimeoutError' && !NO_ANSWER.includes(error.code))
        this.stage.complaints.push(`${/result: (\w+)/.exec(document)[1]} got ${error.code}: ${error.message}`)
      this.unanswered++
      return null
    }
  }

  /** One try. Null unless it was acknowledged. A refusal is a complaint, but for those whose code is `tolerated`. */
  async once(field, variables, { token, tolerated = [] } = {}) {
    return this.#unlessRefused(field, await this.ask(documentOf(field), variables, token), tolerated)
  }

  /** For what is safe to repeat: tries until it has an answer. */
  async insist(field, variables, { token, tolerated = [] } = {}) {
    for (let tries = 0; tries < MOST_TRIES; tries++, await sleep(500)) {
      while (!isServing(this.stage)) await sleep(100)
      const payload = await this.ask(documentOf(field), variables, token)
      if (payload) return this.#unlessRefused(field, payload, tolerated)
    }
    this.stage.complaints.push(`${field} got no answer in ${MOST_TRIES} tries.`)
    return null
  }

  #unlessRefused(field, payload, tolerated) {
    const refusal = payload?.userErrors[0]
    if (refusal && !tolerated.includes(refusal.code))
      this.stage.complaints.push(`${field} was refused: ${refusal.message}`)
    return refusal ? null : payload
  }
}
