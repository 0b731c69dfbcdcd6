// GraphQL refuses an input of the wrong shape before any service sees it, and knows a workflow's step only by its index.
import { type DocumentNode, type GraphQLFormattedError, Kind, type SourceLocation, visit } from 'graphql'
import { inStep } from '../../model/text.js'
import type { Variables } from './cost.js'

const isBefore = (a: SourceLocation, b: SourceLocation) => (a.line - b.line || a.column - b.column) <= 0

function idInVariables(field: string[], variables: unknown): unknown {
  const list = field.indexOf('steps')
  if (list < 0) return undefined
  const path = [...field.slice(0, list + 2), 'id']
  return path.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], variables)
}

function idInDocument(at: SourceLocation, document: DocumentNode): unknown {
  let id: unknown
  visit(document, {
    ObjectField({ name, value }) {
      if (name.value !== 'steps' || value.kind !== Kind.LIST) return
      const step = value.values.find(({ loc }) => isBefore(loc!.startToken, at) && isBefore(at, loc!.endToken))
      const given = step?.kind === Kind.OBJECT ? step.fields.find((field) => field.name.value === 'id') : undefined
      if (given?.value.kind === Kind.STRING) id ??= given.value.value
    },
  })
  return id
}

/** The error of a request that was not executed, with the id of the step that it is about, if it is about one. */
export function withStepId(
  error: GraphQLFormattedError,
  document: DocumentNode,
  variables: Variables | undefined,
): GraphQLFormattedError {
  const field = error.extensions?.field as string[] | undefined
  const id = field
    ? idInVariables(field, variables)
    : error.locations?.[0] && idInDocument(error.locations[0], document)
  if (typeof id !== 'string') return error
  const [, variable = '', problem] = /^(Variable "\S+": )?(.*)/s.exec(error.message)!
  return { ...error, message: variable + inStep(id, problem!) }
}
