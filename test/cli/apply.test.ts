import { readFileSync } from 'node:fs'
import { Ajv } from 'ajv'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { stringify } from 'yaml'
import { ApplyFile } from '../../src/cli/apply/apply-file.js'
import { toYaml } from '../../src/cli/apply/to-yaml.js'
import { escaped } from '../../src/cli/terminal.js'
import { Slips } from '../../src/cli/user-file.js'
import { call, startScheduler } from '../support/scheduler.js'
import { NEW_YEAR, note, terminal } from './punctual.js'

const CLEAN = `activities:
  - key: first
    schedule:
      cron: '0 9 * * MON'
    timeZone: Europe/Berlin
    target:
      notify:
        title: Hello
`
const kinds = ({ changes }) =>
  Object.fromEntries(changes.map(({ kind }, _, all) => [kind, all.filter((each) => each.kind === kind).length]))
const itemsOf = (text) => new ApplyFile(text).items.map(({ value }) => value)
const fits = new Ajv().compile(JSON.parse(readFileSync('schema/activities.schema.json', 'utf8')))

it('takes a file as people save it', async () => {
  const { json, write } = await terminal(await startScheduler())
  await json('apply', await write('clean.yaml', CLEAN))
  const [activity] = itemsOf(CLEAN)
  for (const text of [
    `\uFEFF# A comment\n\n---\n${CLEAN.replace('Europe/Berlin', 'europe/berlin\t# ours')}\n\n`.replaceAll('\n', '\r\n'),
    CLEAN.replaceAll('\n', '\r'),
    CLEAN.replaceAll('  ', '\t'),
    `\uFEFF${JSON.stringify({ $schema: 'any', activities: [activity] }, null, '\t')}`.replaceAll('\n', '\r\n'),
    `x-shared: &shared\n  timeZone: Europe/Berlin\n${CLEAN.replace('timeZone: Europe/Berlin', '<<: *shared')}`,
  ]) {
    expect(kinds(await json('apply', await write('saved', text))), text).toEqual({ UNCHANGED: 1 })
  }
})

it('takes a key for the same however its accents are composed, and an offset with no colon', async () => {
  const { json, write } = await terminal(await startScheduler())
  const apply = async (activity) => kinds(await json('apply', await write('f', { activities: [activity] })))
  await apply(note('caf\u00e9', { endAt: '2031-01-01T00:00:00Z' }))
  expect(await apply(note('caf\u00e9', { key: 'cafe\u0301 ', endAt: '2031-01-01T01:00:00+0100' }))).toEqual({
    UNCHANGED: 1,
  })
  expect(await json('pause', 'cafe\u0301')).toMatchObject({ key: 'caf\u00e9' })
})

it('takes comments in JSON as comments', () => {
  const text = '// Ours\n{"activities": [ /* one\nof */ {"key": "a // b", "metadata": 1 // c\n}]}'
  expect(itemsOf(text)).toEqual([{ key: 'a // b', metadata: 1 }])
})

describe('a slip in the text is named with its line', () => {
  it.each([
    ['', /^Line 1: It is empty/],
    ['```yaml\n' + CLEAN, /^Line 1: .*Markdown/],
    [CLEAN.replace('key: ', 'key:\u00a0'), /^Line 2: .*no-break space/],
    ['- key: a', /^Line 1: The file is "activities:"/],
    [CLEAN.replace('activities', 'activites'), /^Line 1: "activites" does not belong/],
    [CLEAN.replace("'0 9 * * MON'", '*/5 * * * *'), /^Line 4: .*needs quotes/],
    [CLEAN.replace("'0 9 * * MON'", '@daily'), /^Line 4: .*needs quotes/],
    [CLEAN.replace('Hello', '{{ run.id }}'), /^Line 8: .*needs quotes/],
    [CLEAN.replace('Hello', 'Note: hello'), /^Line 8: .*quotes/],
    [CLEAN.replace('Hello', '!env TITLE'), /^Line 8: Unresolved tag/],
    [CLEAN.replace('key: first', 'name: first'), /^Line 2: This activity has no `key`/],
    [`${CLEAN}    timeZone: UTC`, /^Line 9: Map keys must be unique/],
    [
      `${CLEAN}    metadata: { id: 12345678901234567890 }`,
      /^Line 9: metadata.id: 12345678901234567890 cannot be kept exactly/,
    ],
    [`${CLEAN}    metadata: { ids: [1, 0x112210F47DE98115] }`, /^Line 9: metadata.ids.1: .* Write it as a string/],
    ['{"activities": [{"metadata": {"n": 1e999}}]}', /^Line 1: metadata.n: 1e999 cannot be kept exactly/],
    [`${CLEAN}    metadata: &self [*self]`, /^Line 9: This alias lies inside/],
    [`set:\n${CLEAN}`, /^Line 1: The set is not a name/],
    ['set: mine', /^Line 1: There is no list/],
    ['calendars:\n  code: off', /^Line 1: There is no list/],
    ['nodes:\n  - path: /teams/web', /^Line 2: path: /],
    ['endpoints:\n  - url: https://example.com', /^Line 2: This endpoint has no `code`/],
    [`${CLEAN}---\n${CLEAN}`, /^Line 9: .*Keep one "activities:" list/],
    ['activities:\n\t- metadata:\n\t\tkey: a', /^Line 2: Tabs .* Indent with spaces/],
    ['{"activities": [\n{"key": "a"}\n{"key": "b"}]}', /^Line 3: /],
  ])('%j', (text, message) => expect(() => itemsOf(text)).toThrow(message))
})

it("places the server's refusals on their lines, and applies nothing", async () => {
  const s = await startScheduler()
  const { punctual, write } = await terminal(s)
  const second = CLEAN.replace('activities:\n', '').replace('first', 'second')
  const errorsOf = async (text) =>
    (await punctual('apply', await write('f.yaml', CLEAN + text))).stderr.split('\n').slice(1)
  expect(await errorsOf(`${second.replace('timeZone', 'timezone').replace('Hello', '5')}    enabled: yes\n`)).toEqual([
    'f.yaml:12: timezone: There is no such field here. Did you mean "timeZone"?',
    'f.yaml:15: target.notify.title: It is not text. Put it in quotes.',
    'f.yaml:16: enabled: Write true or false.',
  ])
  expect(await errorsOf(second.replace('0 9', '0 25'))).toEqual([
    'f.yaml:11: schedule.cron: The hour "25" is out of range. Use 0 to 23.',
  ])
  expect(await errorsOf('  - key: bare\n    schedule: { every: 1h, cron: "@daily" }\n')).toEqual([
    'f.yaml:9: `target` is missing. Add it.',
    'f.yaml:10: schedule: Give exactly one of cron, rrule, every, runAt, onEvent and after.',
  ])
  expect((await s.gql('{ scheduledActivities { totalCount } }')).scheduledActivities.totalCount).toBe(0)
})

it('prunes what a file leaves out, and never for an empty file', async () => {
  const { json, punctual, write } = await terminal(await startScheduler())
  await json('apply', await write('two.json', { activities: [note('a'), note('b')] }))
  for (const text of ['', '# nothing\n', 'activities:', 'activities: []']) {
    expect((await punctual('apply', await write('empty', text), '--prune', '/projects/default')).exitCode).toBe(1)
  }
  await write('one.json', { activities: [note('a')] })
  expect((await punctual('apply', 'one.json', '--prune', '/projects/defualt')).stderr).toMatch(/--prune: There is no/)
  for (const more of [['--dry-run'], []]) {
    expect(kinds(await json('apply', 'one.json', '--prune', '/projects/default', ...more))).toEqual({
      UNCHANGED: 1,
      DELETED: 1,
    })
  }
  expect((await json('list')).map(({ key }) => key)).toEqual(['a'])
})

it('checks every part of a long file before it applies one, and prunes last', async () => {
  const s = await startScheduler()
  const { json, punctual, write } = await terminal(s)
  await s.must('saveUser', { input: { username: 'member' } })
  const { secret } = await s.must('createToken', { input: { username: 'member' } })
  await s.must('create', { input: note('theirs') }, secret)
  await s.apply([note('stale'), note('k1100')])
  const activities = Array.from({ length: 1200 }, (_, n) => note(`k${n}`))
  const prune = ['--prune', '/projects/default']

  await write(
    'long.yaml',
    stringify(
      { activities: activities.with(1199, note('last', { timeZone: 'Mars' })) },
      { aliasDuplicateObjects: false },
    ),
  )
  expect((await punctual('apply', 'long.yaml', ...prune)).stderr).toMatch(
    /Nothing was applied\.\nlong\.yaml:7202: timeZone/,
  )
  expect(await json('list')).toHaveLength(3)

  // Here every schedule is an alias of the first.
  await write('long.yaml', stringify({ activities }))
  const { stdout, stderr } = await punctual('apply', 'long.yaml', ...prune, '--json')
  expect(stderr).toContain('3 parts, which is not atomic')
  expect(kinds(JSON.parse(stdout))).toEqual({ CREATED: 1199, UNCHANGED: 1, DELETED: 1 })
  expect(JSON.parse(stdout).changes.at(-1).key).toBe('stale')
  expect(await json('list', '--limit', '5000')).toHaveLength(1201)
})

it('splits a short list that is too large for one request', async () => {
  const { json, write } = await terminal(await startScheduler())
  const activities = Array.from({ length: 40 }, (_, n) => note(`k${n}`, { metadata: 'x'.repeat(250_000) }))
  expect(kinds(await json('apply', await write('wide.json', { activities }), '--dry-run'))).toEqual({ CREATED: 40 })
})

it('exports what apply takes back unchanged, and what the JSON Schema admits', async () => {
  const s = await startScheduler()
  const { json, punctual, write } = await terminal(s)
  await s.must('saveNode', {
    input: { path: '/projects/web', gitRemotes: [{ name: 'origin', url: 'https://example.com/a.git' }] },
  })
  await s.must('saveCalendar', { input: { code: 'off', dates: ['2030-12-25'] } })
  await s.must('publishWorkflow', { input: { code: 'flow', steps: [{ id: 'a', target: { sleep: '1s' } }] } })
  await s.must('saveUser', { input: { username: 'member' } })
  const { secret } = await s.must('createToken', { input: { username: 'member' } })
  await s.must('create', { input: note('theirs') }, secret)
  await s.create(note('keyless', { key: null }))
  const metadata = { '<<': { a: 1 }, yes: 'no', n: '007', big: 1e21, text: ' two\nlines\u2028\x9b\t' }
  const created = await s.apply([
    note('123', { schedule: { every: '90m' }, jitter: '1m', metadata, runAs: 'member', maximumRunCount: 3 }),
    note('rule', {
      schedule: { rrule: 'FREQ=WEEKLY;BYDAY=MO' },
      timeZone: 'Asia/Tokyo',
      calendars: [{ code: 'off', defer: true }],
    }),
    note('spent', { schedule: { runAt: '2030-01-07T00:00:01Z' }, target: call('ok', { id: '{{ run.id }}' }) }),
    note('event', {
      schedule: { onEvent: { source: 'shop', match: { paid: true } } },
      target: { workflow: { code: 'flow' } },
    }),
    note('hook', {
      target: { outbound: { url: 'https://example.com/hook', headers: { authorization: 'secret' } } },
      execution: { headers: { tenant: 'a' }, retryPolicy: { maximumAttempts: 2 } },
      notify: [{ on: ['FAILED'], usernames: ['admin'] }],
    }),
    {
      key: 'ship',
      nodePath: '/projects/web',
      schedule: NEW_YEAR,
      target: { change: { action: 'ok', gitRemote: 'origin', gitRev: 'main' } },
    },
  ])
  await s.setEnabled(created[1].id, false, { until: '2031-01-01T00:00:00Z' })
  await s.advance(5000)

  const { stdout, stderr } = await punctual('export')
  expect(stderr).toMatch(/1 activity with no key.*\n.*1 activity of members/)
  expect(stdout).not.toContain('secret')
  const asJson = await json('export')
  for (const text of [stdout, asJson]) {
    expect(kinds(await json('apply', await write('back', text), '--prune', '/projects/default'))).toEqual({
      UNCHANGED: 6,
    })
  }
  expect((await json('export', '--node', '/projects/web')).activities).toMatchObject([{ key: 'ship' }])
  expect(fits(asJson)).toBe(true)
  for (const wrong of [
    { key: undefined },
    { timezone: 'UTC' },
    { schedule: { cron: '@daily', every: '1h' } },
    { overlapPolicy: 'NEVER' },
  ]) {
    expect(fits({ activities: [note('a', wrong)] })).toBe(false)
  }
})

it('reads back any value that it wrote', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'\n\t \\"\'#:-<*&\x1b\x85\uFEFF0.e') }),
  )
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(text, text)), (metadata) => {
      const activities = JSON.parse(JSON.stringify([{ key: 'a', metadata }]))
      expect(itemsOf(escaped(toYaml({ activities })))).toEqual(activities)
    }),
    { seed: 6, numRuns: 1000 },
  )
})

it('answers any damage to a file with activities, or with slips on its lines', () => {
  const piece = fc.constantFrom(
    '',
    ...'\t\n :-#"\'[]{},*&!|>%@?\0',
    '<<: ',
    '&a ',
    '*a',
    '!!set ',
    '!!binary ',
    '---\n',
    'nodePath: ',
    '.inf',
    '__proto__: ',
    'toString: ',
  )
  const samples = [CLEAN, JSON.stringify({ activities: [note('a')] }, null, 1)]
  fc.assert(
    fc.property(
      fc.constantFrom(...samples),
      fc.array(fc.tuple(fc.nat(150), fc.nat(4), piece), { minLength: 1, maxLength: 4 }),
      (sample, edits) => {
        const text = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sample)
        try {
          for (const { key } of JSON.parse(JSON.stringify(itemsOf(text)))) expect(key).toBeTypeOf('string')
        } catch (error) {
          if (!(error instanceof Slips)) throw error
          for (const { line } of error.slips) expect(text.split('\n')[line - 1]).toBeDefined()
        }
      },
    ),
    { seed: 6, numRuns: 3000 },
  )
})
