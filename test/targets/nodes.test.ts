import fc from 'fast-check'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { codesOf, isUnder, lineageOf, readNodePath } from '../../src/model/node-path.js'
import { Refusal } from '../../src/model/refusal.js'
import { postgresUrl } from '../support/database.js'
import { startTestServer } from '../support/server.js'
import { refusalOf, schedulingOn } from './scheduling.js'

const holding: (() => void)[] = []
const config = {
  actions: {
    quick: { handler: () => {}, groups: ['*'] },
    hold: () => new Promise<void>((release) => holding.push(release)),
  },
}
const server = await startTestServer({ config })
afterAll(() => server.close())
const admin = schedulingOn(server)
const QUICK = { actionCall: { action: 'quick' } }
const HOLD = { actionCall: { action: 'hold' } }
const held = (count) => expect.poll(() => holding.length, { timeout: 30_000 }).toBe(count)

/** An activity on an asset, two levels below a project with these settings. */
async function below(code, settings, target = QUICK) {
  const path = `/projects/${code}`
  const nodePath = `${path}/environments/dev/assets/api`
  await admin.node({ path: nodePath })
  const activity = await admin.create(target, { nodePath, overlapPolicy: 'ALLOW' })
  await admin.node({ path, ...settings })
  return { path, activity }
}

describe('a path', () => {
  it('is refused, or else has a lineage of paths that ends at it', () => {
    const part = fc.constantFrom('projects', 'environments', 'assets', 'a', 'B.1', '', '..', '%', ' ', 'é', '\n')
    const pair = fc.tuple(fc.constantFrom('environments', 'assets', 'projects'), part).map((two) => two.join('/'))
    const text = fc.tuple(part, fc.array(fc.oneof(pair, part), { maxLength: 2 }))
    let accepted = 0
    fc.assert(
      fc.property(text, ([project, rest]) => {
        let path
        try {
          path = readNodePath(['/projects', project, ...rest].join('/'), [])
        } catch (error) {
          return void expect(error).toBeInstanceOf(Refusal)
        }
        accepted++
        const lineage = lineageOf(path)
        expect([lineage[0], lineage.at(-1)]).toEqual([`/projects/${codesOf(path).project}`, path])
        for (const each of lineage) expect([readNodePath(each, []), isUnder(path, each)]).toEqual([each, true])
      }),
      { seed: 7, numRuns: 1000 },
    )
    expect(accepted).toBeGreaterThan(100)
  })
})

describe('saving a node', () => {
  it('creates its ancestors, keeps what is absent and resets what is null', async () => {
    const path = '/projects/shop/environments/dev'
    await admin.node({ path: ` ${path}/ `, name: 'Development', maxRunning: 2, groups: ['ops', ' ops'] })
    const { definition } = await admin.node({ path, state: 'PAUSED', name: null })
    expect(definition).toEqual({ path, name: 'dev', state: 'PAUSED', maxRunning: 2, groups: ['ops'], gitRemotes: [] })
    expect((await admin.node(definition)).definition).toEqual(definition)
    expect(await admin.query('{ projectNodes { path state } }')).toContainEqual({
      path: '/projects/shop',
      state: 'READY',
    })
  })

  it.each([
    [{ path: 'shop' }, 'path'],
    [{ maxRunning: 0 }, 'maxRunning'],
    [{ maxQueued: -1 }, 'maxQueued'],
    [{ groups: [''] }, 'groups.0'],
    [{ gitRemotes: [{ name: 'origin', url: '/srv/r.git' }] }, 'gitRemotes'],
  ])('refuses %j, and creates no ancestor', async (fields, field) => {
    const refusal = refusalOf(await admin.attempt.node({ path: '/projects/refused/assets/a', ...fields }))
    expect(refusal.field).toBe(`input.${field}`)
    expect(JSON.stringify(await admin.query('{ projectNodes { path } }'))).not.toContain('refused')
  })
})

describe('a node reaches the nodes below', () => {
  it('with its groups', async () => {
    const ann = await admin.member('ann', ['web'])
    const [path, nodePath] = ['/projects/web', '/projects/web/assets/site']
    await admin.node({ path: nodePath })
    expect(refusalOf(await ann.attempt.create(QUICK, { nodePath })).code).toBe('NOT_FOUND')
    await admin.node({ path, groups: ['web'] })
    const activity = await ann.create(QUICK, { nodePath })
    expect((await ann.query('{ projectNodes { path } }')).map((node) => node.path)).toEqual([
      '/projects/default',
      path,
      nodePath,
    ])
    await admin.node({ path, groups: null })
    expect(await ann.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'FORBIDDEN' })
  })

  it('when PAUSED, and not a project whose code only begins the same', async () => {
    const { path, activity } = await below('paused', { state: 'PAUSED' })
    const run = await admin.fire(activity)
    expect(run).toMatchObject({ status: 'QUEUED', reason: 'NODE_PAUSED' })
    expect((await admin.fire((await below('paused2', {})).activity)).status).toBe('SUCCEEDED')
    await admin.node({ path, state: 'READY' })
    await server.idle()
    expect(await admin.read(run.id)).toMatchObject({ status: 'SUCCEEDED', reason: null })
  })

  it('when ARCHIVED', async () => {
    const { activity } = await below('archived', { state: 'ARCHIVED' })
    expect(await admin.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'NODE_ARCHIVED' })
  })

  it('with maxRunning and maxQueued', async () => {
    const { activity } = await below('bounded', { maxRunning: 1, maxQueued: 2 }, HOLD)
    const ids = []
    for (let count = 0; count < 4; count++) {
      ids.push(await admin.start(activity))
      await server.idle({ attempts: false })
    }
    const reasons = () => Promise.all(ids.map(async (id) => (await admin.read(id)).reason))
    expect(await reasons()).toEqual([null, 'NODE_BUSY', 'NODE_BUSY', 'QUEUE_FULL'])
    for (const id of ids.slice(0, 3)) {
      await held(1)
      holding.pop()()
      await admin.until(id, { status: 'SUCCEEDED' })
    }
  })

  it('with a maxRunning that its nodes share, while each has a maxQueued of its own', async () => {
    await admin.node({ path: '/projects/mall', maxRunning: 2 })
    const shop = async (code, maxQueued) => {
      const { path } = await admin.node({ path: `/projects/mall/assets/${code}`, maxQueued })
      return admin.create(HOLD, { nodePath: path, overlapPolicy: 'ALLOW' })
    }
    const [a, ab, b] = [await shop('a', 1), await shop('a-b', null), await shop('b', 0)]
    const ids = []
    for (const activity of [b, ab, ab, ab, ab, b, a, a]) {
      ids.push(await admin.start(activity))
      await server.idle({ attempts: false })
      // With each change of the config, the node's places are counted anew.
      if (ids.length % 2 === 0) await admin.node({ path: '/projects/mall', name: `Mall ${ids.length}` })
    }
    const reasons = await Promise.all(ids.map(async (id) => (await admin.read(id)).reason))
    expect(reasons).toEqual([
      null,
      null,
      'NODE_BUSY',
      'NODE_BUSY',
      'NODE_BUSY',
      'QUEUE_FULL',
      'NODE_BUSY',
      'QUEUE_FULL',
    ])
    while (holding.length > 0) {
      holding.shift()()
      await server.idle({ attempts: false })
    }
    await server.idle()
  })

  it('and counts a workflow once, so that its steps never wait for it', async () => {
    await admin.workflow({ code: 'two', steps: ['a', 'b'].map((id) => ({ id, target: QUICK })) })
    const { activity } = await below('narrow', { maxRunning: 1 }, { workflow: { code: 'two' } })
    expect((await admin.fire(activity)).status).toBe('SUCCEEDED')
  })

  it.runIf(postgresUrl)('with maxRunning across two servers', async () => {
    const second = await startTestServer({ config, database: server.database, clock: server.clock })
    onTestFinished(() => second.close())
    const { activity } = await below('shared', { maxRunning: 2 }, HOLD)
    const users = [admin, schedulingOn(second)]
    const ids = await Promise.all(Array.from({ length: 8 }, (_, index) => users[index % 2].start(activity)))
    for (let left = 8; left > 0; left--) {
      await held(Math.min(left, 2))
      await Promise.all([server, second].map((each) => each.idle({ attempts: false })))
      expect(holding).toHaveLength(Math.min(left, 2))
      holding.shift()()
    }
    for (const id of ids) await admin.until(id, { status: 'SUCCEEDED' })
  })
})
