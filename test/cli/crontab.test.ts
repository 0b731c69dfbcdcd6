import { existsSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { carryOver } from '../../src/cli/crontab/carry-over.js'
import { schedulingsOf } from '../../src/cli/crontab/schedules.js'
import { Slips } from '../../src/cli/user-file.js'
import { compileRecurrence, defaultStartAt } from '../../src/time/recurrence.js'
import { DAY, operationsOf } from '../support/scheduler.js'
import { START, startTestServer } from '../support/server.js'
import { terminal } from './punctual.js'

const read = (text: string, system = false) => carryOver(text, { system, timeZone: 'UTC' })

async function imported(crontabFor: (folder: string) => string, ...options: string[]) {
  const { folder, json, write, withEnv } = await terminal()
  const { remarks } = await json(
    'import',
    'crontab',
    await write('crontab', crontabFor(folder)),
    '--out',
    'out',
    '--tz',
    'UTC',
    ...options,
  )
  const server = await startTestServer({ config: join(folder, 'out/punctual.config.js') })
  onTestFinished(() => server.close())
  const applied = await withEnv({ PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: server.token })(
    'apply',
    'out/punctual.yaml',
  )
  expect(applied.stderr).toBe('')
  return { ...server, ...operationsOf(server), folder, remarks, text: (name) => readFile(join(folder, name), 'utf8') }
}

it('runs each command as cron would have', async () => {
  const s = await imported((folder) =>
    [
      '\uFEFF# m h dom mon dow command',
      `HOME=${folder}`,
      "GREETING = ' hello  $USER '  ",
      'LOGNAME=somebody',
      'MAILTO=ops@example.com',
      '',
      '1 0 * * *\techo "[$GREETING] $LOGNAME $PATH $SHELL $(pwd) ${VITEST:-clean} $LATER" > env # a comment',
      'LATER=set',
      '1 0 * * mon cat > stdin%first%50\\% of \\n%',
      '1 0 * * * printf \'\\%s\' "a\\%b $LATER" > percent; cat >> percent',
      '1 0 * * * (sleep 0.3; echo late > background) &',
      '1 0 * * * echo once >> failed; exit 3',
      '@reboot echo never',
      'SHELL=/bin/bash',
      'CRON_TZ=asia/tokyo',
      '1 9 * * * echo "${BASH_VERSION:+bash}" > shell',
      '@daily echo too early > macro',
    ].join('\r\n'),
  )
  expect(s.remarks.map(({ line }) => line)).toEqual([5, 13])
  await s.advance(60_000)
  await s.advance(60_000)
  expect(await Promise.all(['env', 'stdin', 'percent', 'background', 'failed', 'shell'].map(s.text))).toEqual([
    `[ hello  $USER ] ${userInfo().username} /usr/bin:/bin /bin/sh ${s.folder} clean \n`,
    'first\n50% of \\n\n',
    'a%b set',
    'late\n',
    'once\n',
    'bash\n',
  ])
  expect(existsSync(join(s.folder, 'macro'))).toBe(false)
  expect((await stat(join(s.folder, 'out/punctual.config.js'))).mode & 0o777).toBe(0o600)
})

it('runs a line with both day fields on either day, and once where both match', async () => {
  const s = await imported((folder) => `0 12 7,9 * MON,THU echo "$PUNCTUAL_SCHEDULED_AT" >> ${folder}/days`)
  for (let day = 0; day < 8; day++) await s.setTime(START + (day + 0.5) * DAY)
  expect((await s.text('days')).match(/\d\d(?=T)/g)).toEqual(['07', '09', '10', '14'])
})

it.runIf(userInfo().uid === 0 && existsSync('/usr/sbin/runuser'))(
  "runs a system crontab's lines as their users",
  async () => {
    const s = await imported(
      () => '1 0 * * * root id -un\n1 0 * * * nobody echo "$(id -un) $LOGNAME $PATH"\n',
      '--system',
    )
    await s.advance(60_000)
    expect((await s.runs(undefined, 'log { text }')).map(({ log }) => log[0].text).sort()).toEqual([
      'nobody nobody /usr/bin:/bin',
      'root',
    ])
  },
)

it('writes nothing after a slip, and never overwrites', async () => {
  const { folder, punctual, write } = await terminal()
  const run = async (text) => punctual('import', 'crontab', await write('tab', text), '--out', 'out')
  expect(await run('@daily fine\n61 * * * * late')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('tab:2: The minute "61"'),
  })
  expect((await run('# nothing')).exitCode).toBe(1)
  expect(existsSync(join(folder, 'out'))).toBe(false)
  expect((await run('@daily fine')).exitCode).toBe(0)
  expect((await run('@daily other')).stderr).toContain('already exists')
})

describe('a slip is named', () => {
  it.each([
    ['0 0 * * *', 'is neither NAME=value'],
    ['0 0 * * /bin/backup now', 'day of week'],
    ['export A=1', 'is neither NAME=value'],
    ['0 22-2 * * * x', 'runs backward'],
    ['0 0 * * fri-mon x', 'runs backward'],
    ['CRON_TZ=Berlin', 'Did you mean "Europe/Berlin"?'],
    ['17 * * * * root run-parts /etc/cron.hourly', 'add --system'],
    ['*/10 * * * * www-data /usr/bin/php tick.php', 'add --system'],
    ['@daily nobody ./tick', 'add --system'],
    ['@daily no-such-user cd /srv && ./tick', 'add --system'],
    ['0 15 4 * * * * /srv/rotate.sh', '7 time fields.*supercronic.*"15 4 \\* \\* \\*"'],
    ['*/5 * * * * * 2030 /srv/rotate.sh', '7 time fields'],
    ['15 4 * * * 2030-2032 /srv/rotate.sh', '6 time fields'],
    ['0 15 4 ? * MON-FRI /srv/rotate.sh', '6 time fields'],
    ['TZ=Asia/Tokyo 30 7 * * * x', 'CRON_TZ=Asia/Tokyo on a line of its own'],
    ['0 0 15W * MON x', 'no L, W or #'],
    ['0 0 L-2 * MON x', 'no L, W or #'],
    ['@fortnightly x', 'is not a macro'],
  ])('%s', (line, words) => expect(() => read(`\n${line}`)).toThrow(new RegExp(`^Line 2: .*${words}`)))

  it('a system line with no such user', () =>
    expect(() => read('@daily /bin/backup now', true)).toThrow('has no user "/bin/backup"'))
})

it('takes no program for a user or a time field', () => {
  const lines = [
    'sync -f /srv',
    'php /srv/app/bin/console tick',
    '7z a all.7z /srv',
    'nice /usr/bin/php tick.php',
    'source .env && ./tick',
    '2>&1 ./tick',
  ]
  expect(read(lines.map((line) => `0 0 L-2W * * ${line}`).join('\n')).commands.map(({ command }) => command)).toEqual(
    lines,
  )
})

it('remarks on a first word that is neither a user nor a program here', () => {
  expect(read('@daily no-such-user ./tick').remarks).toEqual([
    { line: 1, message: expect.stringContaining('--system') },
  ])
})

it('gives each command one attempt, wherever it runs', () => {
  expect(read('@daily ./tick').activities[0].execution.retryPolicy).toEqual({ maximumAttempts: 1 })
})

describe('an activity is named', () => {
  const namesIn = (...lines) => read(lines.join('\n')).activities.map(({ key, name }) => [key.slice(0, -7), name])

  it.each([
    ['flock -n /tmp/lock /srv/backup.sh --all', 'backup.sh'],
    ['/usr/bin/flock -w 10 /tmp/lock -c "cd /srv && ./backup.sh"', 'backup.sh'],
    ['nice -n 19 ionice -c 3 timeout -k 5 1h /srv/backup.sh > /dev/null 2>&1', 'backup.sh'],
    ['sleep $((RANDOM \\% 60)); A=1 /usr/bin/sudo -u app env B=2 python3 -u backup.py', 'backup.py'],
    ['test -x /usr/sbin/anacron || { cd / && /usr/sbin/backup; }', 'backup'],
    [". ~/.profile; /bin/bash -lc 'cd /srv && php -d memory_limit=1G backup.php'", 'backup.php'],
  ])('for the real program in %s', (command, name) => {
    expect(namesIn(`@daily ${command}`)).toEqual([['backup', name]])
  })

  it('for the comment right above it', () => {
    expect(
      namesIn(
        ...['#####', '## Sauvegarde complète.', '# Ask ops before changing it', '@daily ./a', '@daily ./b'],
        ...['#Ansible: renew certificates', '@daily ./c', '# 備份', '@daily ./d', '# Far above', '', '@daily ./e'],
      ),
    ).toEqual([
      ['sauvegarde-complete', 'Sauvegarde complète'],
      ['b', 'b'],
      ['renew-certificates', 'renew certificates'],
      ['d', '備份'],
      ['e', 'e'],
    ])
  })

  it.each([
    '# For more information see the manual pages\n#\n# m h  dom mon dow   command',
    '# .---- minute (0 - 59)\n# |  |  |  |  |\n# *  *  *  *  * user-name command to be executed',
    '# The old one\n#0 3 * * * ./old',
    '# DO NOT EDIT THIS FILE - edit the master and reinstall.\n# (Cron version 3.0)',
  ])('for no legend or disabled line: %j', (comments) => {
    expect(namesIn(comments, '@daily ./tick')).toEqual([['tick', 'tick']])
  })
})

it('gives two equal lines two activities, as cron runs both', () => {
  const keys = read('@daily cd /srv && ./Backup.sh\n@daily cd /srv && ./Backup.sh').activities.map(({ key }) => key)
  expect(keys).toEqual([expect.stringMatching(/^backup-\w{6}$/), `${keys[0]}-2`])
})

it("fires on exactly the days that cron's rule gives", () => {
  const item = (least, most) => {
    const value = fc.integer({ min: least, max: most })
    const step = fc.integer({ min: 1, max: most + 9 })
    return fc.oneof(
      step.map((step) => ({
        text: step > most ? '*' : `*/${step}`,
        from: least,
        to: most,
        step: step > most ? 1 : step,
      })),
      value.map((from) => ({ text: `${from}`, from, to: from, step: 1 })),
      fc.tuple(value, value, step).map(([a, b, step]) => {
        const [from, to] = [Math.min(a, b), Math.max(a, b)]
        return { text: `${from}-${to}/${step}`, from, to, step }
      }),
    )
  }
  const field = (least, most) => fc.array(item(least, most), { minLength: 1, maxLength: 2 })
  const has = (items, value) =>
    items.some(({ from, to, step }) => value >= from && value <= to && (value - from) % step === 0)
  const textOf = (items) => items.map(({ text }) => text).join(',')
  const end = START + 400 * DAY
  fc.assert(
    fc.property(field(1, 31), field(1, 12), field(0, 7), (dates, months, weekdays) => {
      const expected = []
      for (let at = START + DAY / 4; at < end; at += DAY) {
        const day = new Date(at)
        const [byDate, byWeekday] = [
          has(dates, day.getUTCDate()),
          has(weekdays, day.getUTCDay()) || has(weekdays, day.getUTCDay() || 7),
        ]
        const needsBoth = [dates, weekdays].some((items) => textOf(items).startsWith('*'))
        if (has(months, day.getUTCMonth() + 1) && (needsBoth ? byDate && byWeekday : byDate || byWeekday))
          expected.push(at)
      }
      const fired = schedulingsOf(`0 6 ${[dates, months, weekdays].map(textOf).join(' ')}`).flatMap(({ schedule }) => {
        const rule = { kind: schedule.cron ? 'CRON' : 'RRULE', ...schedule }
        const recurrence = compileRecurrence({
          rule,
          timeZone: 'UTC',
          startAt: defaultStartAt(rule, 'UTC', START),
          dstGap: 'RUN_AFTER',
          dstRepeat: 'FIRST',
        })
        const times = []
        for (let at = recurrence.next(START); at !== null && at < end; at = recurrence.next(at)) times.push(at)
        return times
      })
      expect(fired.sort((a, b) => a - b)).toEqual(expected)
    }),
    { seed: 6, numRuns: 400 },
  )
})

it('answers any damage to a crontab with commands, or with slips on its lines', () => {
  const sample = 'A="b c"\nCRON_TZ=UTC\n*/5 1-3 1,15 jan-mar mon-fri echo \\% % in\n@daily x'
  const piece = fc.constantFrom('', ...'\t\n =-#"\'*/,%\\@?L09\0\u2028', '__proto__=', 'constructor', '/99', 'sun')
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(sample.length), fc.nat(3), piece), { minLength: 1, maxLength: 4 }),
      (edits) => {
        const text = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), sample)
        try {
          const { commands, activities } = read(text)
          expect(new Set(activities.map(({ target }) => target.actionCall.action))).toEqual(
            new Set(commands.map(({ code }) => code)),
          )
        } catch (error) {
          if (!(error instanceof Slips)) throw error
          for (const { line } of error.slips) expect(text.split('\n')[line - 1].trim()).not.toBe('')
        }
      },
    ),
    { seed: 6, numRuns: 2000 },
  )
})

it('sends the alerts of the lines below a MAILTO to its addresses', () => {
  const text = [
    '@daily a',
    'MAILTO=unused@example.com',
    'MAILTO="ops@example.com, root,a%41@example.com"',
    '@daily b',
    '@daily c',
    'MAILTO=""',
    '@daily d',
  ]
  const { activities, endpoints, remarks } = carryOver(text.join('\n'), { system: false, timeZone: 'UTC' })
  expect(endpoints).toEqual([
    {
      code: expect.stringMatching(/^mail-ops-example-com-/),
      format: 'EMAIL',
      url: 'mailto:ops@example.com,a%2541@example.com',
    },
  ])
  expect(activities.map(({ alertTo }) => alertTo)).toEqual([
    undefined,
    [endpoints[0].code],
    [endpoints[0].code],
    undefined,
  ])
  expect(remarks).toContainEqual({ line: 3, message: expect.stringMatching(/^Not carried over: "root"/) })
})
