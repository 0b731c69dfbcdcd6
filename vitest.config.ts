import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  // Without the alias graphql is loaded twice, as ESM and as CommonJS.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  test: {
    include: [mode === 'fixtures' ? 'test/upgrade/make-fixtures.ts' : 'test/**/*.test.ts'],
    globalSetup: ['test/support/build.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
}))
