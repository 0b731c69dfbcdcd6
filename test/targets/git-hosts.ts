// Real git servers on loopback, each for the length of one test.
import { execFileSync, spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer as createSecureServer } from 'node:https'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { listening } from './listening.js'

const SSHD = '/usr/sbin/sshd'
export const hasSshd = existsSync(SSHD)

/** `git http-backend` behind TLS and Basic authentication, for the repositories under `root`. `/moved/` redirects. */
export function startHttpsHost(root: string, { key, cert }, accepted: string[]): Promise<number> {
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    const { url, method, headers } = request
    if (url.startsWith('/moved/')) return response.writeHead(301, { location: url.slice('/moved'.length) }).end()
    if (!accepted.some((pair) => headers.authorization === `Basic ${Buffer.from(pair).toString('base64')}`)) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end()
    }
    const [path, query = ''] = url.split('?')
    const backend = spawn('git', ['http-backend'], {
      env: {
        ...{ PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: '1' },
        ...{ REQUEST_METHOD: method, PATH_INFO: path, QUERY_STRING: query, CONTENT_TYPE: headers['content-type'] },
        ...{ HTTP_CONTENT_ENCODING: headers['content-encoding'], GIT_PROTOCOL: headers['git-protocol'] },
      },
    })
    request.pipe(backend.stdin.on('error', () => {}))
    const printed = await buffer(backend.stdout)
    const end = printed.indexOf('\r\n\r\n')
    const lines = printed.toString('latin1', 0, end).split('\r\n')
    const { Status = '200', ...fields } = Object.fromEntries(lines.map((line) => line.split(': ')))
    response.writeHead(parseInt(Status), fields).end(printed.subarray(end + 4))
  })
  return listening(server)
}

/** OpenSSH's server, with keys and settings of its own. It admits the test's user with the keys `good` and `locked`. */
export async function startSshHost(parent: string) {
  const folder = mkdtempSync(join(parent, 'ssh-'))
  const at = (name) => join(folder, name)
  const publicKey = (name) => readFileSync(at(`${name}.pub`), 'utf8')
  for (const [name, passphrase] of Object.entries({ host: '', good: '', other: '', locked: 'a passphrase' })) {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', at(name)])
  }
  writeFileSync(at('authorized'), publicKey('good') + publicKey('locked'))
  const settings = [`HostKey ${at('host')}`, `AuthorizedKeysFile ${at('authorized')}`, 'StrictModes no', 'UsePAM no']
  writeFileSync(
    at('sshd_config'),
    [...settings, 'AuthenticationMethods publickey', 'AcceptEnv GIT_PROTOCOL'].join('\n'),
  )
  // As root it needs the empty folder that its service would have made.
  if (process.getuid() === 0 && process.platform === 'linux') mkdirSync('/run/sshd', { recursive: true, mode: 0o755 })

  // One sshd for each connection, as under inetd, so that the port is ours from the start.
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const sshd = spawn(SSHD, ['-i', '-f', at('sshd_config'), '-E', at('log')], { stdio: [socket, socket, 'ignore'] })
    sshd.on('exit', () => socket.destroy())
  })
  const port = await listening(server)
  return {
    port,
    /** For GIT_SSH_COMMAND, in place of the user's ~/.ssh. */
    command: `ssh -F ${at('config')}`,
    /** Sets the client's key, and the key that it knows the host by. */
    configure(identity: string, hostKey: string | null = 'host') {
      writeFileSync(at('known_hosts'), hostKey ? `[127.0.0.1]:${port} ${publicKey(hostKey)}` : '')
      const client = [`IdentityFile ${at(identity)}`, 'IdentitiesOnly yes', `UserKnownHostsFile ${at('known_hosts')}`]
      writeFileSync(at('config'), ['HostName 127.0.0.1', `Port ${port}`, ...client].join('\n'))
    },
  }
}
