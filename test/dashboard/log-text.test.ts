import { expect, it } from 'vitest'
import { readable } from '../../src/dashboard/runs/log-text.js'

it.each([
  ['\x1b[38;5;196mred\x1b[0m', 'red'],
  ['\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['1%\r50%\r100%\r\nnext\r', '100%\nnext'],
  ['a\tb\x00\x7f', 'a\tb'],
  ['_\bx 😀\b!', 'x !'],
  ['cut off \x1b', 'cut off '],
])('shows the log text %j as %j', (text, shown) => expect(readable(text)).toBe(shown))
