// The files that `new action` writes.

export interface NewAction {
  code: string
  /** What it is exported as, such as reportBuildAction. */
  name: string
  group?: string
}

const literal = (text: string) => (/^[\p{L}\d_.:/ -]*$/u.test(text) ? `'${text}'` : JSON.stringify(text))

/** What to add to a module that holds `existing`. */
export function actionSource({ code, name, group }: NewAction, existing: string): string {
  const hasImport = /import[^;]*?\bdefineAction\b[^;]*?from/.test(existing)
  return `${existing && '\n'}${hasImport ? '' : "import { defineAction } from 'punctual'\n\n"}export const ${name} = defineAction({
  code: ${literal(code)},${group === undefined ? '' : `\n  initializerGroup: ${literal(group)},`}
  // A schema here, such as \`input: z.object({ name: z.string() })\`, gives the input its type and checks it too.
  async handler(input: { name?: string } | null, ctx) {
    // An attempt can be repeated, and \`ctx.runId\` is the same each time.
    ctx.log(\`Attempt \${ctx.attempt} for \${ctx.scheduledAt}\`)
    return { greeting: \`Hello, \${input?.name ?? 'world'}\` }
  },
})
`
}

const importLine = ({ name }: NewAction, module: string) => `import { ${name} } from ${literal(module)}`

const fieldsOf = ({ name, group }: NewAction) => [
  ...(group === undefined ? [] : [`initializers: { ${literal(group)}: () => ({}) }`]),
  `actions: [${name}]`,
]

export const testSource = (action: NewAction, module: string, usesVitest: boolean) =>
  `import assert from 'node:assert/strict'
import { test } from '${usesVitest ? 'vitest' : 'node:test'}'
import { createTestPunctual } from 'punctual/testing'
${importLine(action, module)}

test(${literal(`${action.code} greets by name`)}, { timeout: 60_000 }, async (t) => {
  const punctual = await createTestPunctual({ ${fieldsOf(action).join(', ')} })
  t.${usesVitest ? 'onTestFinished' : 'after'}(punctual.stop)

  await punctual.schedule(${action.name}, { name: 'Punctual' }, { in: '3d' })
  await punctual.advance('3d')

  const [run] = await punctual.runs()
  assert.deepEqual(run?.output, { greeting: 'Hello, Punctual' })
})
`

const fieldLines = (action: NewAction) =>
  fieldsOf(action)
    .map((field) => `  ${field},`)
    .join('\n')

export const configEntry = (action: NewAction, module: string) =>
  `  ${importLine(action, module)}\n${fieldLines(action)}\nIf its actions are an object, add this to that: ${literal(action.code)}: ${action.name}`

export const configSource = (action: NewAction, module: string) =>
  `import { defineConfig } from 'punctual'\n${importLine(action, module)}\n\nexport default defineConfig({\n${fieldLines(action)}\n})\n`
