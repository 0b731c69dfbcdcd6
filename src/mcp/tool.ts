import type { ToolAnnotations } from '@modelcontextprotocol/server'
import type { TypedDocument } from '../client/http.js'

/** Runs an operation of the API as the assistant's caller, and throws a `PunctualError` for its errors. */
export type Request = (query: string, variables: Record<string, unknown>) => Promise<unknown>

export type Arguments = Record<string, unknown>

/** A tool is one operation of the API, which checks its arguments and the caller's rights as it does for anybody. */
export interface Tool<Result = never, Variables = Arguments> {
  name: string
  title: string
  description: string
  annotations: ToolAnnotations
  document: TypedDocument<Result, Variables>
  /** The variables that are arguments, and what they mean. The fields of an input object are arguments too. */
  variables: { [Name in keyof Variables]?: string }
  /** Arguments that only `prepare` and `answer` read, as JSON Schema. */
  own?: Record<string, object>
  /** Null resets a field, so the schema must allow it. */
  takesNull?: boolean
  prepare?(variables: Variables): Variables
  /** An object is sent as JSON, cut to size. A string is sent as it is. */
  answer(result: Result, given: Arguments): object | [object, string]
}

export const defineTool = <Result, Variables>(tool: Tool<Result, Variables>) => tool as unknown as Tool

export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false }
