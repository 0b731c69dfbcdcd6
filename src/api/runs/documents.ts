import { LIMITS } from '../../model/limits.js'
import {
  type DocumentName,
  documentReader,
  readSmallDocuments,
  SMALL_DOCUMENT_BYTES,
} from '../../services/runs/documents.js'
import { type Context, defineLoader } from '../context.js'

const loadSmall = defineLoader(readSmallDocuments, { bytesOf: () => 2 * SMALL_DOCUMENT_BYTES })

function documentLoader<Name extends DocumentName>(name: Name) {
  const loadLarge = defineLoader(documentReader(name), { bytesOf: () => LIMITS.documentBytes })
  return async (context: Context, runId: string) => {
    const small = await loadSmall(context, runId)
    return small?.[`${name}IsLarge`] ? loadLarge(context, runId) : (small?.[name] ?? null)
  }
}

export const loadGiven = documentLoader('given')
export const loadOutput = documentLoader('output')
export const loadProgress = documentLoader('progress')
export const loadPayload = documentLoader('payload')
