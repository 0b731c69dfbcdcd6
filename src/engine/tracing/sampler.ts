// OpenTelemetry's standard samplers. Not the SDK's own, because a firing must not wait for the SDK to load.
import type { Logger } from 'pino'

export type Environment = Record<string, string | undefined>

/** The share of traces to keep. A firing has no parent, so a `parentbased_` sampler is the same as its root's. */
export function samplingRatio(env: Environment, log: Logger): number {
  const sampler = (env.OTEL_TRACES_SAMPLER?.trim() || 'always_on').toLowerCase().replace(/^parentbased_/, '')
  const ratio = Number(env.OTEL_TRACES_SAMPLER_ARG?.trim() || 1)
  if (sampler === 'always_on') return 1
  if (sampler === 'always_off') return 0
  if (sampler === 'traceidratio' && ratio >= 0 && ratio <= 1) return ratio
  log.warn(
    'Every trace is kept. Set OTEL_TRACES_SAMPLER to always_on, always_off, or traceidratio with an OTEL_TRACES_SAMPLER_ARG from 0 to 1',
  )
  return 1
}

export const isSampled = (traceId: string, ratio: number) => parseInt(traceId.slice(-12), 16) < ratio * 16 ** 12
