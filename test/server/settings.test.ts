import { describe, expect, it } from 'vitest'
import { readSettings } from '../../src/server/settings.js'

const DAY = 86_400_000

describe('settings', () => {
  it('has safe defaults, also for blank variables', () => {
    expect(readSettings({ PORT: '', DATABASE_URL: ' ' })).toEqual({
      port: 4000,
      host: '127.0.0.1',
      dataDir: './.punctual',
      concurrency: 1000,
      commandConcurrency: 16,
      lease: 30_000,
      keepEvents: DAY,
      keepRuns: 30 * DAY,
      keepAudit: 365 * DAY,
      corsOrigins: [],
      jwtGroupsClaim: 'groups',
      logLevel: 'info',
    })
  })

  it('reads values as people type them', () => {
    const settings = readSettings({
      PORT: '8080\r',
      PUNCTUAL_LEASE: 'PT1M',
      PUNCTUAL_LOG_LEVEL: 'WARN',
      PUNCTUAL_CORS_ORIGINS: 'https://App.example.com:443/, http://localhost:5173,',
    })
    expect(settings).toMatchObject({
      port: 8080,
      lease: 60_000,
      logLevel: 'warn',
      corsOrigins: ['https://app.example.com', 'http://localhost:5173'],
    })
  })

  it.each([
    [{ PORT: 'http' }, /^PORT is wrong: Give a whole number from 0 to 65535/],
    [{ PORT: '70000' }, /^PORT is wrong/],
    [{ PUNCTUAL_CONCURRENCY: '0' }, /^PUNCTUAL_CONCURRENCY is wrong/],
    [{ PUNCTUAL_LEASE: '30' }, /^PUNCTUAL_LEASE is wrong: "30" has no unit/],
    [{ PUNCTUAL_KEEP_RUNS: '0s' }, /^PUNCTUAL_KEEP_RUNS is wrong: Give 1s or more/],
    [{ DATABASE_URL: 'mysql://me:hunter2@db/app' }, /^DATABASE_URL is wrong: Write it like postgres:/],
    [{ PUNCTUAL_ADMIN_TOKEN: 'hunter2' }, /^PUNCTUAL_ADMIN_TOKEN is wrong: Give 24 characters or more/],
    [{ PUNCTUAL_ADMIN_TOKEN: 'hunter2 '.repeat(5) }, /no spaces/],
    [{ PUNCTUAL_JWT_SECRET: 'hunter2' }, /^PUNCTUAL_JWT_SECRET is wrong: Give 32 characters/],
    [{ PUNCTUAL_JWKS_URL: 'https://id.example.com/keys' }, /Set PUNCTUAL_JWT_ISSUER and PUNCTUAL_JWT_AUDIENCE/],
    [{ PUNCTUAL_JWKS_URL: 'https://id.example.com', PUNCTUAL_JWT_SECRET: 'hunter2'.repeat(5) }, /Keep one of the two/],
    [{ PUNCTUAL_CORS_ORIGINS: 'app.example.com' }, /"app.example.com" is not an origin/],
    [{ PUNCTUAL_CORS_ORIGINS: 'https://example.com/app' }, /is not an origin/],
  ])('refuses %o in one line that holds no secret', (environment, message) => {
    expect(() => readSettings(environment)).toThrow(message)
    expect(() => readSettings(environment)).not.toThrow(/hunter2|\n/)
  })
})
