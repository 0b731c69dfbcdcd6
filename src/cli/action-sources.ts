// The files that `new action` writes.

export interface NewAction {
  code: string
  /** The code as the start of an identifier, such as ReportBuild. */
  name: string
  group?: string
}

const literal = (text: string) => (/^[\p{L}\d_.:/ -]*$/u.test(text) ? `'${text}'` : JSON.stringify(text))

/** What to add to a module that holds `existing`. */
export function handlerSource({ code, name, group }: NewAction, existing: string): string {
  const hasImport = /import[^;]*?\bActionContext\b[^;]*?from/.test(existing)
  const services = `/** What the initializer of its group returns. */\nexport type ${name}Services = object\n\n`
  return `${existing && '\n'}${hasImport ? '' : "import type { ActionContext } from 'punctual'\n\n"}export interface ${name}Input {
  name?: string
}

${group === undefined ? '' : services}/** The action ${code}. An attempt can be repeated, and \`ctx.runId\` is the same each time. */
export async function run${name}(input: ${name}Input | null, ctx: ActionContext${group === undefined ? '' : `<${name}Services>`}) {
  ctx.log(\`Attempt \${ctx.attempt} for \${ctx.scheduledAt}\`)
  return { greeting: \`Hello, \${input?.name ?? 'world'}\` }
}
`
}

export const testSource = ({ code, name }: NewAction, module: string, usesVitest: boolean) =>
  `import assert from 'node:assert/strict'
import { test } from '${usesVitest ? 'vitest' : 'node:test'}'
import { run${name} } from ${literal(module)}

test(${literal(`${code} greets by name`)}, async () => {
  const log: unknown[] = []
  const output = await run${name}(
    { name: 'Punctual' },
    {
      runId: 'run-1',
      originalRunId: 'run-1',
      activityId: 'activity-1',
      stepId: null,
      attempt: 1,
      scheduledAt: '2030-01-31T09:00:00.000Z',
      runAs: 'admin',
      agentId: null,
      conversationId: null,
      metadata: null,
      headers: {},
      services: {},
      signal: new AbortController().signal,
      log: (line) => log.push(line),
      progress: () => {},
    },
  )
  assert.deepEqual(output, { greeting: 'Hello, Punctual' })
  assert.deepEqual(log, ['Attempt 1 for 2030-01-31T09:00:00.000Z'])
})
`

const importLine = ({ name }: NewAction, module: string) => `import { run${name} } from ${literal(module)}`

const fieldsOf = ({ code, name, group }: NewAction) =>
  group === undefined
    ? `  actions: {\n    ${literal(code)}: run${name},\n  },`
    : `  initializers: {\n    ${literal(group)}: () => ({}),\n  },\n  actions: {\n    ${literal(code)}: { handler: run${name}, initializerGroup: ${literal(group)} },\n  },`

export const configEntry = (action: NewAction, module: string) => `  ${importLine(action, module)}\n${fieldsOf(action)}`

export const configSource = (action: NewAction, module: string) =>
  `import { defineConfig } from 'punctual'\n${importLine(action, module)}\n\nexport default defineConfig({\n${fieldsOf(action)}\n})\n`
