import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import typescript from 'typescript-eslint'

// A folder imports only from the rows below its own.
const rows = [
  ['cli', 'testing'],
  ['app'],
  ['server'],
  ['mcp'],
  ['api'],
  ['services'],
  ['engine'],
  ['targets'],
  ['catalog', 'events', 'triggers'],
  ['access'],
  ['db'],
  ['model'],
  ['time'],
]
const serverFolders = rows.flat()

const forbid = (folder, folders, message, allowTypeImports = false) => ({
  files: [`src/${folder}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      { patterns: [{ regex: `^(\\.\\./)+(${folders.join('|')})/`, message, allowTypeImports }] },
    ],
  },
})

export default defineConfig(
  { ignores: ['**/dist', '**/generated', '.punctual'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      'no-undef': 'off',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', varsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['src/**/*.{ts,tsx}', 'migrations/**'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  rows.flatMap((row, index) =>
    row.map((folder) => {
      const notBelow = rows.slice(0, index + 1).flat()
      const others = [...notBelow.filter((other) => other !== folder), 'dashboard', 'playground']
      return forbid(folder, others, 'A folder imports only from the rows below its own: see docs/architecture.md.')
    }),
  ),
  forbid(
    'authoring',
    serverFolders.filter((other) => other !== 'time'),
    'The client shares this folder, and must load nothing of the server.',
    true,
  ),
  ['client', 'dashboard', 'playground'].map((folder) =>
    forbid(
      folder,
      // The pages read zones and numbers with the server's code, so that the two agree.
      serverFolders.filter((other) => folder === 'client' || !['model', 'time'].includes(other)),
      'The faces know the server only through its GraphQL API.',
    ),
  ),
)
