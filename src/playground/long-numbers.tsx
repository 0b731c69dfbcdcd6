// GraphiQL parses the variables before its transport sees them, and would round a long integer on the way.
import { tryParseJSONC, useGraphiQL } from '@graphiql/react'
import type { Transport } from '@graphiql/toolkit'
import { useEffect } from 'react'
import { parseRefusingLongNumbers } from '../model/json-text.js'

let variablesText = () => ''

/** Goes inside GraphiQL, and shows nothing. */
export function VariablesReader() {
  const editor = useGraphiQL((state) => state.variableEditor)
  useEffect(() => void (variablesText = () => editor?.getValue() ?? ''), [editor])
  return null
}

export const refusingLongNumbers = (transport: Transport): Transport => ({
  ...transport,
  send(request) {
    // Its own introspection has none.
    if (request.variables) parseRefusingLongNumbers(variablesText(), tryParseJSONC)
    return transport.send(request)
  },
})
