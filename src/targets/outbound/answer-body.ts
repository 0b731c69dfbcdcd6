// From the bytes of an answer's body to its text.
import { isUtf8 } from 'node:buffer'
import type { Transform } from 'node:stream'
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib'
import { LIMITS } from '../../model/limits.js'

/** Leaves room in the output for `status`, `truncated` and the keys. It bounds a body both as sent and decompressed. */
export const BODY_BYTES = LIMITS.documentBytes - 64
const MOST_CODINGS = 3

export interface Body {
  bytes: Buffer
  isWhole: boolean
}

export const NO_BYTES = Buffer.alloc(0)
export const UNREAD: Body = { bytes: NO_BYTES, isWhole: false }

const DECOMPRESSORS = new Map<string, (bytes: Buffer) => Transform>([
  ['gzip', () => createGunzip()],
  ['x-gzip', () => createGunzip()],
  ['br', () => createBrotliDecompress()],
  // Some servers leave out zlib's header, whose first byte names method 8.
  ['deflate', (bytes) => ((bytes[0]! & 0x0f) === 8 ? createInflate() : createInflateRaw())],
])

/** Stops at the cap, however much more there would be. */
function decompress({ bytes, isWhole }: Body, coding: string): Promise<Body> | Body {
  const stream = DECOMPRESSORS.get(coding)?.(bytes)
  if (!stream) return UNREAD
  const chunks: Buffer[] = []
  let length = 0
  return new Promise((resolve) => {
    stream
      .on('data', (chunk: Buffer) => {
        chunks.push(chunk)
        length += chunk.length
        if (length > BODY_BYTES) stream.destroy()
      })
      .on('error', () => {})
      .on('close', () => resolve({ bytes: Buffer.concat(chunks), isWhole: isWhole && stream.readableEnded }))
      .end(bytes)
  })
}

export async function decompressed(sent: Body, contentEncoding: string): Promise<Body> {
  const codings = (contentEncoding.toLowerCase().match(/[^\s,]+/g) ?? []).filter((coding) => coding !== 'identity')
  let body = codings.length > MOST_CODINGS ? UNREAD : sent
  for (const coding of codings.reverse()) if (body.bytes.length > 0) body = await decompress(body, coding)
  // Servers also write "none" or a charset here, or name a coding that a proxy has undone.
  const isPlain = body.bytes.length === 0 && !body.isWhole && isUtf8(sent.bytes)
  return isPlain ? sent : body
}

const BYTE_ORDER_MARKS = Object.entries({ efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' })

function decoderFor(bytes: Buffer, contentType: string) {
  const start = bytes.toString('hex', 0, 3)
  const marked = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1]
  try {
    return new TextDecoder(marked ?? /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1])
  } catch {
    // No such charset is known.
    return new TextDecoder()
  }
}

/** A character that the cut has split is left out. */
export function textOf({ bytes, isWhole }: Body, contentType: string): { text: string; isWhole: boolean } {
  const decoder = decoderFor(bytes, contentType)
  // Streaming even a whole body, since Node's one-step decoding takes windows-1252 for Latin-1.
  const text = decoder.decode(bytes.subarray(0, BODY_BYTES), { stream: true })
  return isWhole && bytes.length <= BODY_BYTES ? { text: text + decoder.decode(), isWhole } : { text, isWhole: false }
}
