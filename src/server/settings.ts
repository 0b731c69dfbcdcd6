import { z } from 'zod'
import { quoted } from '../model/text.js'
import { parseDuration } from '../time/duration.js'
import { TimeError } from '../time/time-error.js'
import { DEFAULT_DATA_DIR } from './server-file.js'

export type Settings = ReturnType<typeof readSettings>

const wholeNumber = (least: number, most: number) => {
  const error = `Give a whole number from ${least} to ${most}.`
  return z
    .string()
    .regex(/^\d+$/, { error })
    .transform(Number)
    .pipe(z.number().min(least, { error }).max(most, { error }))
}

const duration = z
  .string()
  .transform((text, context) => {
    try {
      return parseDuration(text)
    } catch (error) {
      if (!(error instanceof TimeError)) throw error
      context.addIssue(error.message)
      return z.NEVER
    }
  })
  .pipe(z.number().min(1000, { error: 'Give 1s or more.' }))

const secret = (length: number) =>
  z.string().min(length, { error: `Give ${length} characters or more, such as those of "openssl rand -hex 32".` })

const url = (protocol: RegExp, error: string) =>
  z.string().refine((text) => protocol.test(text) && URL.canParse(text), { error })

const origins = z.string().transform((text, context) =>
  text
    .split(/[\s,]+/)
    .filter((entry) => entry !== '')
    .map((entry) => {
      if (entry === '*') return entry
      const parsed = /^https?:\/\/[^*]+$/i.test(entry) ? URL.parse(entry) : null
      if (parsed?.pathname === '/') return parsed.origin
      context.addIssue(`${quoted(entry)} is not an origin. Write it like https://app.example.com, with no path.`)
      return z.NEVER
    }),
)

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const

const variables = z
  .object({
    PORT: wholeNumber(0, 65_535).default(4000),
    HOST: z.string().default('127.0.0.1'),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//i, { error: 'Write it like postgres://user:password@host:5432/database.' })
      .optional(),
    PUNCTUAL_SCHEMA: z
      .string()
      .regex(/^(?!pg_)[a-z_][a-z0-9_]{0,62}$/, {
        error: 'Give up to 63 lower-case letters, digits and underscores, which start with neither a digit nor pg_.',
      })
      .optional(),
    PUNCTUAL_DATA_DIR: z.string().default(DEFAULT_DATA_DIR),
    PUNCTUAL_ADMIN_TOKEN: secret(24)
      .regex(/^[!-~]*$/, { error: 'A token travels in a header, so use only ASCII, with no spaces.' })
      .optional(),
    PUNCTUAL_CONFIG: z.string().optional(),
    PUNCTUAL_CONCURRENCY: wholeNumber(1, 1_000_000).default(1000),
    PUNCTUAL_COMMAND_CONCURRENCY: wholeNumber(1, 10_000).default(16),
    PUNCTUAL_LEASE: duration.prefault('30s'),
    PUNCTUAL_JWT_SECRET: secret(32).optional(),
    PUNCTUAL_JWKS_URL: url(/^https?:\/\//i, 'Give the http or https URL of the key set.').optional(),
    PUNCTUAL_JWT_ISSUER: z.string().optional(),
    PUNCTUAL_JWT_AUDIENCE: z.string().optional(),
    PUNCTUAL_JWT_GROUPS_CLAIM: z.string().default('groups'),
    PUNCTUAL_KEEP_EVENTS: duration.prefault('24h'),
    PUNCTUAL_KEEP_RUNS: duration.prefault('30d'),
    PUNCTUAL_KEEP_AUDIT: duration.prefault('365d'),
    PUNCTUAL_CORS_ORIGINS: origins.default([]),
    PUNCTUAL_PUBLIC_URL: url(
      /^https?:\/\/[^?#@]+$/i,
      'Give the address of the dashboard, like https://punctual.example.com.',
    )
      .transform((text) => new URL(text).href.replace(/\/+$/, ''))
      .optional(),
    PUNCTUAL_SMTP_URL: url(
      /^smtps?:\/\/[^/]/i,
      'Write it like smtp://user:password@host:587, or with smtps:// for TLS from the start. Percent-encode the password.',
    ).optional(),
    PUNCTUAL_MAIL_FROM: z
      .string()
      .regex(/^([^\s<>@]+@[^\s<>@]+|[^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>)$/, {
        error: 'Give an address, like punctual@example.com or Punctual <punctual@example.com>.',
      })
      .optional(),
    PUNCTUAL_LOG_LEVEL: z
      .string()
      .toLowerCase()
      .pipe(z.enum(LOG_LEVELS, { error: `Give one of ${LOG_LEVELS.join(', ')}.` }))
      .default('info'),
  })
  .refine((given) => !given.PUNCTUAL_SMTP_URL || given.PUNCTUAL_MAIL_FROM, {
    path: ['PUNCTUAL_SMTP_URL'],
    error: 'Set PUNCTUAL_MAIL_FROM too, to the address that mail comes from.',
  })
  .refine((given) => !(given.PUNCTUAL_JWKS_URL && given.PUNCTUAL_JWT_SECRET), {
    path: ['PUNCTUAL_JWKS_URL'],
    error: 'PUNCTUAL_JWT_SECRET is set too. Keep one of the two.',
  })
  .refine((given) => !given.PUNCTUAL_JWKS_URL || (given.PUNCTUAL_JWT_ISSUER && given.PUNCTUAL_JWT_AUDIENCE), {
    path: ['PUNCTUAL_JWKS_URL'],
    error:
      "Set PUNCTUAL_JWT_ISSUER and PUNCTUAL_JWT_AUDIENCE too, or the provider's tokens for any app would be accepted.",
  })

export const SETTING_NAMES = Object.keys(variables.shape)

/** Throws one line that names the variable, and never repeats a secret. A blank variable counts as unset. */
export function readSettings(environment: Record<string, string | undefined>) {
  const result = variables.safeParse(
    Object.fromEntries(SETTING_NAMES.map((name) => [name, environment[name]?.trim() || undefined])),
  )
  if (!result.success) {
    const { path, message } = result.error.issues[0]!
    throw new Error(`${String(path[0])} is wrong: ${message}`)
  }
  const given = result.data
  return {
    port: given.PORT,
    host: given.HOST,
    databaseUrl: given.DATABASE_URL,
    schema: given.PUNCTUAL_SCHEMA,
    dataDir: given.PUNCTUAL_DATA_DIR,
    adminToken: given.PUNCTUAL_ADMIN_TOKEN,
    configPath: given.PUNCTUAL_CONFIG,
    concurrency: given.PUNCTUAL_CONCURRENCY,
    commandConcurrency: given.PUNCTUAL_COMMAND_CONCURRENCY,
    lease: given.PUNCTUAL_LEASE,
    jwtSecret: given.PUNCTUAL_JWT_SECRET,
    jwksUrl: given.PUNCTUAL_JWKS_URL,
    jwtIssuer: given.PUNCTUAL_JWT_ISSUER,
    jwtAudience: given.PUNCTUAL_JWT_AUDIENCE,
    jwtGroupsClaim: given.PUNCTUAL_JWT_GROUPS_CLAIM,
    keepEvents: given.PUNCTUAL_KEEP_EVENTS,
    keepRuns: given.PUNCTUAL_KEEP_RUNS,
    keepAudit: given.PUNCTUAL_KEEP_AUDIT,
    corsOrigins: given.PUNCTUAL_CORS_ORIGINS,
    publicUrl: given.PUNCTUAL_PUBLIC_URL,
    mail:
      given.PUNCTUAL_SMTP_URL === undefined
        ? undefined
        : { smtpUrl: given.PUNCTUAL_SMTP_URL, from: given.PUNCTUAL_MAIL_FROM! },
    logLevel: given.PUNCTUAL_LOG_LEVEL,
  }
}
