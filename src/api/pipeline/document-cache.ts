import type { DocumentNode } from 'graphql'
import { LRUCache } from 'lru-cache'

/** Bounded by the documents' text, of which a syntax tree takes about a hundred times the memory. */
export const documentCache = () =>
  new LRUCache<string, DocumentNode>({
    max: 500,
    maxSize: 128 * 1024,
    maxEntrySize: 32 * 1024,
    sizeCalculation: (document) => document.loc!.source.body.length,
  })
