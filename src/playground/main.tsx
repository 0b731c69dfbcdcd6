import 'graphiql/setup-workers/vite'
import 'graphiql/style.css'
import './page.css'
import { createTransport } from '@graphiql/toolkit'
import { GraphiQL } from 'graphiql'
import { createClient } from 'graphql-ws'
import { createRoot } from 'react-dom/client'
import { examples } from './examples.js'
import { refusingLongNumbers, VariablesReader } from './long-numbers.js'
import { SignIn } from './sign-in.js'
import { forgetToken, readToken, reloadOnSignIn } from './token.js'

const root = createRoot(document.getElementById('root')!)
const url = `${location.origin}/graphql`

function transportFor(token: string) {
  const authorization = `Bearer ${token}`
  return createTransport({
    url,
    headers: { authorization },
    supportedMethods: ['POST'],
    enableIncrementalDelivery: false,
    subscriptionClient: createClient({ url: url.replace('http', 'ws'), connectionParams: { authorization } }),
    async fetch(input, init) {
      const response = await fetch(input, init)
      // A token that was typed into the headers editor is the user's own experiment.
      if (response.status === 401 && new Headers(init?.headers).get('authorization') === authorization) {
        forgetToken()
        root.render(<SignIn refused />)
      }
      return response
    },
  })
}

function show() {
  const token = readToken()
  root.render(
    token ? (
      <GraphiQL
        key={token}
        transport={refusingLongNumbers(transportFor(token))}
        defaultTabs={examples}
        defaultEditorToolsVisibility="variables"
      >
        <VariablesReader />
      </GraphiQL>
    ) : (
      <SignIn refused={false} />
    ),
  )
}

reloadOnSignIn()
show()
