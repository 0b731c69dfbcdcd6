import { expect, it } from 'vitest'
import { isTransient } from '../../src/db/driver/transient.js'

it.each([
  [true, '53100', 'mdextend', 'could not extend file "base/5/16384": No space left on device'],
  [true, '08006', 'ReportConnectionError', 'connection to the remote node postgres@127.0.0.1:5433 failed'],
  [true, 'XX000', 'CheckRemoteTransactionsHealth', 'failure on connection marked as essential: 127.0.0.1:5433'],
  [true, 'XX000', 'ReportResultError', 'server closed the connection unexpectedly'],
  [true, 'XX000', 'ReportResultError', 'could not receive data from server: No route to host'],
  [true, 'XX000', 'ReportResultError', 'SSL SYSCALL error: EOF detected'],
  [false, 'XX000', 'ReportResultError', 'invalid memory alloc request size 1073741824'],
  [false, 'XX000', 'palloc', 'invalid memory alloc request size 1073741824'],
  [false, '23505', 'ReportResultError', 'duplicate key value violates unique constraint "connection_pkey"'],
])('is %s for %s from %s: %s', (expected, code, routine, message) => {
  expect(isTransient({ code, routine, message })).toBe(expected)
})
