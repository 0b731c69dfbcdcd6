import { formatDuration } from '../time/duration.js'
import type { RunLineFragment } from './generated/operations.js'

type Run = Pick<RunLineFragment, 'id' | 'status' | 'message' | 'error' | 'startedAt' | 'finishedAt'>

export const hasEnded = ({ finishedAt }: Run) => finishedAt != null

export const whyOf = ({ status, message, error }: Run) =>
  status === 'SUCCEEDED' ? null : (message ?? error?.message ?? null)

export function durationOf({ startedAt, finishedAt }: Run): string | null {
  if (!startedAt || !finishedAt) return null
  const ms = Math.max(0, Date.parse(finishedAt) - Date.parse(startedAt))
  return ms < 1000
    ? `${ms}ms`
    : formatDuration(Math.round(ms / 100) * 100)
        .replace(/[PT]/g, '')
        .toLowerCase()
}

export function sentenceOf(run: Run): string {
  const [why, duration] = [whyOf(run), durationOf(run)]
  return `Run ${run.id} ${hasEnded(run) ? 'ended' : 'is'} ${run.status}${duration ? ` after ${duration}` : ''}${why ? `: ${why}` : '.'}`
}
