import { createHmac, randomBytes } from 'node:crypto'
import { activityOf } from '../contenders/punctual.mjs'
import { timed } from '../harness/clock.mjs'
import { inParallel, times } from '../harness/lists.mjs'

const CALLERS = 32
/** Together they are as many as the default quota lets a member have. */
const EACH = { warmUp: 4, timed: 16 }
const TURNS = 4

const SAVE_USER = 'mutation ($username: String!) { saveUser(input: {username: $username}) { userErrors { message } } }'
const CREATE_TOKEN =
  'mutation ($username: String!) { createToken(input: {username: $username}) { secret userErrors { message } } }'
const ME = '{ me { user { username } } }'

async function newMember(server, username) {
  await server.ask(SAVE_USER, { username })
  return (await server.ask(CREATE_TOKEN, { username })).secret
}

const rateOf = async (items, call) => (items.length / (await timed(() => inParallel(CALLERS, items, call)))) * 1000

function jwtOf(secret, sub) {
  const content = [{ alg: 'HS256' }, { sub, exp: Math.floor(Date.now() / 1000) + 3600 }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.')
  return `${content}.${createHmac('sha256', secret).update(content).digest('base64url')}`
}

const membersCreate = {
  name: 'members-create',
  group: 'quick',
  title: "20,000 cron schedules, created singly by 32 callers for 1,250 members with quotas, beside an admin's",
  async run(trial) {
    const server = await trial.start()
    const tokens = []
    await inParallel(CALLERS, times(trial.size(1250), String), async (n) =>
      tokens.push(await newMember(server, `user${n}`)),
    )
    const hour = (new Date().getUTCHours() + 12) % 24
    const create = (each, tokenOf) => {
      const first = trial.takeNumbers(each * tokens.length)
      return rateOf(
        times(each * tokens.length, (index) => first + index),
        (n) => server.create(activityOf({ n, cron: `${n % 60} ${hour} * * *` }), tokenOf(n)),
      )
    }
    // In rotation, so that every batch has as many members as it can.
    const [member, admin] = [(n) => tokens[n % tokens.length], () => undefined]
    for (const who of [admin, member]) await create(EACH.warmUp, who)
    await server.settle()
    const [theirs, admins] = [[], []]
    for (let turn = 0; turn < TURNS; turn++) {
      admins.push(await create(EACH.timed / TURNS, admin))
      theirs.push(await create(EACH.timed / TURNS, member))
    }
    const overall = (rates) => rates.length / rates.reduce((sum, rate) => sum + 1 / rate, 0)
    const stored = await server.database.value(`select count(*)::int from activity where created_by <> 'admin'`)
    trial.expect("members' schedules stored", stored, (EACH.warmUp + EACH.timed) * tokens.length)
    trial.record('created by members', overall(theirs), 'a second')
    trial.record('created by an admin', overall(admins), 'a second')
    trial.record('the first over the second', overall(theirs) / overall(admins), 'times', { atLeast: 0.9 })
  },
}

const newUsers = {
  name: 'new-users',
  group: 'quick',
  title: '10,000 new users with a token each, by 32 callers, and as many who first come with a JWT',
  async run(trial) {
    const secret = randomBytes(32).toString('hex')
    const server = await trial.start({ env: { PUNCTUAL_JWT_SECRET: secret } })
    let strangers = 0
    const signIn = async ([username, token]) =>
      (strangers += Number((await server.ask(ME, {}, token)).user.username !== username))
    async function round(count) {
      const first = trial.takeNumbers(count)
      const names = times(count, (index) => `user${first + index}`)
      const tokens = []
      return [
        await rateOf(names, async (name) => tokens.push([name, await newMember(server, name)])),
        await rateOf(tokens, signIn),
        await rateOf(
          names.map((name) => [`jwt:${name}`, jwtOf(secret, name)]),
          signIn,
        ),
      ]
    }
    await round(trial.size(2000))
    await server.settle()
    const [made, signedIn, provided] = await round(trial.size(10_000))
    trial.expect('signed in as somebody else', strangers, 0)
    trial.record('users with a token', made, 'a second', { atLeast: 2000 })
    trial.record("a token's first requests", signedIn, 'a second')
    trial.record("a JWT user's first requests", provided, 'a second', { atLeast: 2000 })
  },
}

export default [membersCreate, newUsers]
