import { existsSync } from 'node:fs'
import { escaped } from '../terminal.js'
import type { CronCommand } from './carry-over.js'

const PRELUDE = `// Written by "punctual import crontab". Each command gets what cron would give it: a shell, the home folder, and
// the crontab's variables in place of the server's.
import { userInfo } from 'node:os'

const { username, homedir } = userInfo()

function cron(line, variables, { stdin = '', user = username, home = homedir, cwd } = {}) {
  const env = { SHELL: '/bin/sh', PATH: '/usr/bin:/bin', HOME: home, USER: user, ...variables, LOGNAME: user }
  const asUser = user === username ? [] : ['/usr/sbin/runuser', '--preserve-environment', '--user', user, '--']
  return { command: [...asUser, env.SHELL, '-c', line], env, inheritEnv: false, cwd: cwd ?? env.HOME, stdin }
}
`

const literal = (value: unknown) => escaped(JSON.stringify(value))

/** Under cron, what a line puts in the background lives on. Here it would be killed when the shell exits. */
function waitingForBackground({ command, variables: { SHELL = 'sh' } }: CronCommand): string {
  const mayDetach = /(?<![&<>|])&(?!&)/.test(command) && /(^|\/)(ba|da|a|k|z)?sh$/.test(SHELL)
  return mayDetach ? `trap wait EXIT; ${command}` : command
}

export function configModuleOf(commands: CronCommand[]): string {
  const sets = [...new Set(commands.map(({ variables }) => variables))]
  const actions = commands.map((each) => {
    const { code, stdin, variables, account } = each
    // Accounts such as "nobody" have a home that does not exist.
    const cwd = account && !existsSync(variables.HOME ?? account.home) ? '/' : undefined
    const more = literal({ stdin: stdin || undefined, user: account?.name, home: account?.home, cwd })
    const args = [
      literal(waitingForBackground(each)),
      `variables${sets.indexOf(variables) + 1}`,
      ...(more === '{}' ? [] : [more]),
    ]
    return `    ${literal(code)}: cron(${args.join(', ')}),`
  })
  return [
    PRELUDE,
    ...sets.map((set, index) => `const variables${index + 1} = ${escaped(JSON.stringify(set, null, 2))}\n`),
    'export default {\n  actions: {',
    ...actions,
    '  },\n}\n',
  ].join('\n')
}
