// A tool's arguments are its operation's variables, flattened. So an option that the API gains is an argument at once.
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server'
import {
  getNullableType,
  getOperationAST,
  type GraphQLInputType,
  type GraphQLSchema,
  isInputObjectType,
  isNonNullType,
  parse,
  typeFromAST,
} from 'graphql'
import { jsonSchemaOf, objectSchemaOf } from '../api/json-schema.js'
import { PunctualError } from '../client/errors.js'
import { quoted } from '../model/text.js'
import type { Arguments, Tool } from './tool.js'

export class ToolArguments {
  private readonly properties: Record<string, object> = {}
  private readonly required: string[] = []
  /** For the fields of an input object, that variable's name. */
  private readonly holders = new Map<string, string>()

  constructor(
    schema: GraphQLSchema,
    private readonly tool: Tool,
  ) {
    for (const definition of getOperationAST(parse(tool.document.toString()))!.variableDefinitions ?? []) {
      const name = definition.variable.name.value
      const type = typeFromAST(schema, definition.type) as GraphQLInputType
      const bare = getNullableType(type)
      if (isInputObjectType(bare)) {
        const { properties, required } = objectSchemaOf(bare)
        for (const [field, { description, ...rest }] of Object.entries(properties)) {
          this.properties[field] = { description, ...(tool.takesNull ? { anyOf: [rest, { type: 'null' }] } : rest) }
          this.holders.set(field, name)
        }
        this.required.push(...required)
      } else if (tool.variables[name] !== undefined) {
        this.properties[name] = { description: tool.variables[name], ...jsonSchemaOf(type) }
        if (isNonNullType(type)) this.required.push(name)
      }
    }
    Object.assign(this.properties, tool.own)
  }

  /** It lets every value through, since the API's own refusals say what to write instead. */
  get schema(): StandardSchemaWithJSON<Arguments> {
    const { properties, required } = this
    const json = () => ({ type: 'object', properties, required, additionalProperties: false })
    const validate = (value: unknown) => ({ value: value as Arguments })
    return { '~standard': { version: 1, vendor: 'punctual', validate, jsonSchema: { input: json, output: json } } }
  }

  variablesOf(given: Arguments): Arguments {
    refuseRounded(given)
    const variables: Arguments = Object.fromEntries([...this.holders.values()].map((holder) => [holder, {}]))
    for (const [name, value] of Object.entries(given)) {
      if (!Object.hasOwn(this.properties, name)) {
        const known = Object.keys(this.properties).join(', ')
        throw new PunctualError('INVALID', `${this.tool.name} has no argument ${quoted(name)}. It takes ${known}.`)
      }
      const holder = this.holders.get(name)
      ;(holder ? (variables[holder] as Arguments) : variables)[name] = value
    }
    return this.tool.prepare?.(variables) ?? variables
  }

  /** A refusal names a field by its place in the variables, which the assistant has never seen. */
  inOwnTerms(message: string): string {
    return message
      .replace(/^Variable "\$([\w.]+)":/gm, '$1:')
      .replace(/^(\w+)(\.|: )/gm, (prefix, name: string) => ([...this.holders.values()].includes(name) ? '' : prefix))
  }
}

/** The SDK reads standard input with JSON.parse, which has rounded such a number by now. */
function refuseRounded(given: Arguments): void {
  JSON.stringify(given, (key, value: unknown) => {
    if (!Number.isInteger(value) || Number.isSafeInteger(value)) return value
    throw new PunctualError('INVALID', `${key}: an integer beyond 2^53 cannot be kept exactly. Write it as a string.`)
  })
}
