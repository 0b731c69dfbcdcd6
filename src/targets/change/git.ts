import { text } from 'node:stream/consumers'
import { Tail } from '../action/tail.js'
import { inheritedEnvironment, startGroup } from '../process-group.js'

export class GitError extends Error {
  override readonly name = 'GitError'
}

/** Variables that would point git at another repository, change what a glob means, or print secrets. */
const MISLEADING =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|NAMESPACE|CONFIG|QUARANTINE_PATH|(INDEX|SHALLOW|GRAFT)_FILE|.*OBJECT_DIRECTOR.*|.*_PATHSPECS|TRACE.*|CURL_VERBOSE)$/

/** Settings go by the environment, where a URL is never read as an option. */
function environmentWith(settings: Record<string, string>): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(inheritedEnvironment()).filter(([key]) => !MISLEADING.test(key)))
  let count = Number(env.GIT_CONFIG_COUNT ?? 0)
  for (const [key, value] of Object.entries(settings)) {
    env[`GIT_CONFIG_KEY_${count}`] = key
    env[`GIT_CONFIG_VALUE_${count++}`] = value
  }
  return {
    ...env,
    GIT_CONFIG_COUNT: String(count),
    GIT_ALLOW_PROTOCOL: 'https:ssh:file',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    SSH_ASKPASS_REQUIRE: 'never',
    GCM_INTERACTIVE: 'never',
    LC_ALL: 'C',
  }
}

export interface GitOptions {
  cwd: string
  signal: AbortSignal
  settings?: Record<string, string>
  variables?: Record<string, string>
}

/** Runs git and returns what it printed, or throws a GitError with its complaint. */
export async function git(args: string[], { cwd, signal, settings = {}, variables }: GitOptions): Promise<string> {
  signal.throwIfAborted()
  const group = startGroup('git', args, { cwd, env: { ...environmentWith(settings), ...variables } })
  signal.addEventListener('abort', group.stop)
  const complaint = new Tail(2000)
  group.stderr.setEncoding('utf8').on('data', (chunk: string) => complaint.add(chunk))
  const [{ code }, printed] = await Promise.all([group.ended, text(group.stdout).catch(() => '')]).finally(() =>
    signal.removeEventListener('abort', group.stop),
  )
  signal.throwIfAborted()
  if (code !== 0) throw new GitError(complaint.take().trim())
  return printed.trim()
}

/** For a question that git answers with "no" by failing. */
export const askGit = (args: string[], options: GitOptions): Promise<string | null> =>
  git(args, options).catch((error: unknown) => {
    if (error instanceof GitError) return null
    throw error
  })
