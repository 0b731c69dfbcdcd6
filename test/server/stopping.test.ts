import { expect, it, onTestFinished, vi } from 'vitest'
import { serve } from '../../src/cli/commands/serve.js'

const { close, log } = vi.hoisted(() => ({
  close: vi.fn(() => new Promise(() => {})),
  log: { info: vi.fn(), warn: vi.fn() },
}))
vi.mock('../../src/server/start.js', () => ({ startServer: async () => ({ app: { db: {}, log }, close }) }))
vi.mock('../../src/cli/stop-signal.js', () => ({ stopSignal: () => AbortSignal.timeout(1) }))

it('exits with 0 within 30 s of the signal, even if closing never ends', async () => {
  const exit = vi.spyOn(process, 'exit').mockImplementation(() => {})
  vi.spyOn(console, 'log').mockImplementation(() => {})
  const closing = new Promise((resolve) => close.mockImplementationOnce(() => new Promise(() => resolve())))
  log.info.mockImplementationOnce(() => vi.useFakeTimers())
  onTestFinished(() => vi.useRealTimers())
  void serve()
  await closing
  vi.advanceTimersByTime(28_000)
  expect(exit).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1999)
  expect(exit).toHaveBeenCalledWith(0)
})
