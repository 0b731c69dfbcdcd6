import {
  type DocumentNode,
  ExecutableDefinitionsRule,
  GraphQLError,
  type GraphQLSchema,
  KnownFragmentNamesRule,
  Lexer,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
  parse,
  Source,
  TokenKind,
  UniqueFragmentNamesRule,
  validate,
  type ValidationRule,
} from 'graphql'
import { planCosts } from './cost.js'
import { MOST_ERRORS, RequestErrors } from './errors.js'
import { OPERATION_LIMITS, pastLimit, TOO_DEEP } from './limits.js'

// Once these hold, following the operations' spreads reaches everything in the document, and ends.
const FRAGMENT_RULES = [
  ExecutableDefinitionsRule,
  UniqueFragmentNamesRule,
  KnownFragmentNamesRule,
  NoUnusedFragmentsRule,
  NoFragmentCyclesRule,
]

/** Bounds the work of validating a document, each step only once the cheaper one before it has bounded its own. */
export function screenDocument(schema: GraphQLSchema, text: string): DocumentNode {
  const document = parseWithinLimits(text)
  checkRules(schema, document, FRAGMENT_RULES)
  planCosts(schema, document)
  return document
}

function parseWithinLimits(text: string): DocumentNode {
  try {
    checkTokens(text)
    const document = parse(text)
    if (document.definitions.length <= OPERATION_LIMITS.definitions) return document
    throw pastLimit(
      `The document has more than the limit of ${OPERATION_LIMITS.definitions} operations and fragments. Send only those that it uses.`,
    )
  } catch (error) {
    throw error instanceof GraphQLError ? new RequestErrors('GRAPHQL_PARSE_FAILED', [error]) : error
  }
}

/** The parser recurses, so nesting is measured before it runs. */
function checkTokens(text: string): void {
  const lexer = new Lexer(new Source(text))
  let depth = 0
  for (let count = 1; lexer.advance().kind !== TokenKind.EOF; count++) {
    const { kind } = lexer.token
    if (kind === TokenKind.BRACE_L || kind === TokenKind.BRACKET_L) depth++
    if (kind === TokenKind.BRACE_R || kind === TokenKind.BRACKET_R) depth--
    if (depth > OPERATION_LIMITS.nesting) throw pastLimit(TOO_DEEP)
    if (count > OPERATION_LIMITS.tokens) {
      throw pastLimit(
        `The document has more than the limit of ${OPERATION_LIMITS.tokens} tokens. Pass large inputs as variables.`,
      )
    }
  }
}

export function checkRules(schema: GraphQLSchema, document: DocumentNode, rules: readonly ValidationRule[]): void {
  const errors = validate(schema, document, rules, { maxErrors: MOST_ERRORS })
  if (errors.length > 0) throw new RequestErrors('GRAPHQL_VALIDATION_FAILED', errors)
}
