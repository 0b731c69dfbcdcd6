import { readFileSync } from 'node:fs'
import { mkdir, symlink } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Ajv } from 'ajv'
import { buildSchema } from 'graphql'
import { expect, it, vi } from 'vitest'
import { parse, stringify } from 'yaml'
import { call, startScheduler } from '../support/scheduler.js'
import { note, pathsOf, terminal } from './punctual.js'

const ICS = 'BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART;VALUE=DATE:20301225\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n'
const FOLDER = {
  'ops/a-billing.yaml': {
    set: 'billing',
    activities: [note('invoice', { calendars: [{ code: 'off' }] }), note('remind')],
  },
  'ops/b-web.yml': { set: 'web', activities: [note('warm', { nodePath: '/projects/web' })] },
  'ops/shared/catalog.yaml': { nodes: [{ path: '/projects/web' }], calendars: [{ code: 'off', ics: 'off.ics' }] },
  'ops/shared/off.ics': ICS,
  'ops/README.md': 'Not for apply.',
  'ops/.github/ci.yaml': 'on: push',
}

async function start(files = {}) {
  const s = await startScheduler()
  const shell = await terminal(s)
  async function save(more) {
    for (const [name, content] of Object.entries(more)) {
      await mkdir(dirname(join(shell.folder, name)), { recursive: true })
      await shell.write(
        name,
        typeof content === 'string' ? content : stringify(content, { aliasDuplicateObjects: false }),
      )
    }
  }
  await save(files)
  return { ...s, ...shell, save }
}

it("applies a folder's files together, and prunes each set by itself", async () => {
  const s = await start(FOLDER)
  await symlink('..', join(s.folder, 'ops/shared/loop'))
  await s.create(note('of-an-app'))
  expect((await s.punctual('apply', 'ops', 'ops/b-web.yml')).stdout.split('\n')).toEqual([
    'CHANGE   TYPE      KEY            NODE',
    'created  calendar  off',
    'created  node      /projects/web',
    'created  activity  invoice        /projects/default',
    'created  activity  remind         /projects/default',
    'created  activity  warm           /projects/web',
    '5 created, 0 updated, 0 deleted, 0 unchanged.',
  ])
  await s.save({
    'ops/a-billing.yaml': { set: 'billing', activities: [note('remind')] },
    'ops/shared/off.ics': ICS.replace('1225', '1226'),
  })
  for (const prune of [['--prune-set'], ['--prune', '/projects/default']]) {
    expect((await s.punctual('apply', 'ops', '--dry-run', ...prune)).stdout.split('\n').slice(1, -1)).toEqual([
      'updated  calendar  off                         ics',
      'deleted  activity  invoice  /projects/default',
    ])
  }
})

it('applies nothing of a folder with one wrong file, and names the file and the line', async () => {
  const s = await start()
  for (const [files, ...lines] of [
    [
      {
        'ops/b-web.yml': 'activities: [',
        'ops/z.yaml': { activities: [note('other'), note('remind', { nodePath: '/projects/default/' })] },
      },
      /^ops\/b-web\.yml:1: /,
      /^ops\/z\.yaml:8: key: "remind" is also at ops\/a-billing\.yaml:11, in the same node/,
    ],
    [
      { 'ops/z.yaml': { activities: [note('last', { alertTo: ['pager'] })] } },
      /^ops\/z\.yaml:9: alertTo\.0: There is no endpoint "pager"/,
    ],
    [
      { 'ops/z.yaml': { endpoints: [{ code: 'e', url: '{{ secrets.NONE }}' }] } },
      /^ops\/z\.yaml:3: url: .* Set PUNCTUAL_SECRET_NONE/,
    ],
    [
      { 'ops/z.yaml': { calendars: [{ code: 'c', ics: 'gone.ics' }] } },
      /^ops\/z\.yaml:3: ics: Cannot read ops\/gone\.ics/,
    ],
    [
      { 'ops/z.yaml': 'nodes: []', 'ops/shared/off.ics': ICS.replace('1225', '1325') },
      /^ops\/shared\/catalog\.yaml:5: ics: ops\/shared\/off\.ics: .*[Ll]ine 4/,
    ],
  ]) {
    await s.save({ ...FOLDER, ...files })
    const { exitCode, stderr } = await s.punctual('apply', 'ops')
    expect([exitCode, ...stderr.split('\n')]).toEqual([
      1,
      'punctual: Nothing was applied.',
      ...lines.map((line) => expect.stringMatching(line)),
    ])
  }
  expect(await s.json('export')).toEqual({ activities: [] })
})

it('takes a long list in parts that each have the entries and the chains that they need', async () => {
  const follower = note('follower', { nodePath: '/projects/web', schedule: { after: { key: 'source' } } })
  const activities = [
    follower,
    ...Array.from({ length: 1000 }, (_, n) => note(`k${n}`)),
    note('source', { nodePath: '/projects/web' }),
  ]
  const s = await start({ 'long.json': JSON.stringify({ set: 'a', nodes: [{ path: '/projects/web' }], activities }) })
  await s.apply([note('stale', { set: 'a' }), note('kept', { set: 'b' }), note('also-kept')])
  const { changes, catalogChanges } = await s.json('apply', 'long.json', '--prune-set')
  expect(catalogChanges).toMatchObject([{ kind: 'CREATED' }])
  expect([changes.length, changes.filter(({ kind }) => kind !== 'CREATED')]).toMatchObject([
    1003,
    [{ kind: 'DELETED', key: 'stale' }],
  ])
})

/** No value is its field's default, so that one which is lost on the way shows. */
const CATALOG = {
  nodes: [
    { path: '/projects/default', groups: [] },
    {
      path: '/projects/shop',
      name: 'Shop',
      state: 'PAUSED',
      maxRunning: 2,
      maxQueued: 0,
      groups: ['ops'],
      alertTo: ['pager'],
      gitRemotes: [{ name: 'origin', url: 'https://git:{{ secrets.KEY }}@example.com/shop.git' }],
    },
  ],
  calendars: [
    {
      code: 'off',
      name: 'Off',
      timeZone: 'Asia/Tokyo',
      dates: ['2031-01-01'],
      periods: [{ from: '2031-02-01T00:00:00.000Z', to: '2031-02-02T00:00:00.000Z' }],
      crons: ['* * * * SUN'],
      ics: ICS,
    },
  ],
  endpoints: [
    {
      code: 'hook',
      url: '{{ secrets.URL }}',
      headers: { authorization: 'Bearer {{ secrets.KEY }}' },
      enabled: false,
      events: ['a'],
      price: 2,
      ratePerMinute: 3,
      groups: ['ops'],
    },
    { code: 'pager', format: 'PAGERDUTY', url: 'https://example.com/v2/enqueue', routingKey: '{{ secrets.KEY }}' },
  ],
  workflows: [
    {
      code: 'flow',
      name: 'Flow',
      groups: ['ops'],
      inputSchema: { type: 'object' },
      schedule: {
        schedule: { cron: '0 0 1 1 *' },
        timeZone: 'Asia/Tokyo',
        nodePath: '/projects/shop',
        input: { n: 1 },
      },
      steps: [
        {
          id: 'a',
          needs: [],
          target: { actionCall: { action: 'ok', input: '{{ x }}', literal: true } },
          continueOnFailure: true,
        },
        { id: 'b', needs: ['a'], if: 'input.n > 0', target: call('ok'), execution: { startToCloseTimeout: 'PT1M' } },
        { id: 'c', needs: [], target: { approval: { title: 'Go?', groups: ['ops'], timeout: 'PT1H' } } },
        {
          id: 'd',
          needs: [],
          target: { waitForEvent: { source: 's', type: 't', match: { n: '{{ input.n }}' }, timeout: 'PT1H' } },
        },
        { id: 'e', needs: [], target: { sleep: 'PT1M' } },
      ],
    },
  ],
}

it('has a case for every field of an entry', () => {
  const lists = buildSchema(readFileSync('schema/schema.graphql', 'utf8')).getType('ApplyScheduledActivitiesInput')
  // What a step or a schedule shares with an activity is tested with that.
  const isOwn = (path) =>
    path.split('.')[0] in CATALOG &&
    !/\.(execution|actionCall|schedule\.schedule)\.|\.(change|notify|outbound|rotateSecret)/.test(path)
  expect([...new Set(pathsOf(lists, CATALOG))].filter(isOwn).sort()).toEqual(pathsOf(lists).filter(isOwn).sort())
})

it('exports every entry so that another server gets the same, and leaves them out for a member', async () => {
  vi.stubEnv('PUNCTUAL_SECRET_URL', 'https://example.com/hook')
  vi.stubEnv('PUNCTUAL_SECRET_KEY', 'a-key')
  const file = { set: 'shop', ...CATALOG, activities: [note('a', { nodePath: '/projects/shop', timeZone: 'UTC' })] }
  const [s, other] = [await start({ 'all.yaml': file }), await start()]
  await s.json('apply', 'all.yaml')
  const { stdout: text, stderr } = await s.punctual('export')
  expect([parse(text), stderr]).toEqual([file, ''])
  expect(new Ajv().validate(JSON.parse(readFileSync('schema/activities.schema.json', 'utf8')), file)).toBe(true)
  expect((await s.punctual('apply', await s.write('back.yaml', text))).stdout).toBe(
    '0 created, 0 updated, 0 deleted, 7 unchanged.',
  )
  await other.json('apply', await other.write('back.yaml', text))
  expect((await other.punctual('export')).stdout).toBe(text)

  await s.must('saveUser', { input: { username: 'mia', groups: ['ops'] } })
  const { secret } = await s.must('createToken', { input: { username: 'mia' } })
  expect((await s.withEnv({ PUNCTUAL_TOKEN: secret })('export')).stdout).toBe('activities: []')
})
