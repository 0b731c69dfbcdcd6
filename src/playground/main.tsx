import 'graphiql/setup-workers/vite'
import 'graphiql/style.css'
import './page.css'
import { createTransport } from '@graphiql/toolkit'
import { GraphiQL } from 'graphiql'
import { createRoot } from 'react-dom/client'
import { createClient, PunctualError } from '../client/index.js'
import { eventLists } from './event-list.js'
import { examples } from './examples.js'
import { refusingLongNumbers, VariablesReader } from './long-numbers.js'
import { SignIn } from './sign-in.js'
import { forgetToken, readToken, reloadOnSignIn } from './token.js'

const root = createRoot(document.getElementById('root')!)
const url = `${location.origin}/graphql`

function transportFor(token: string) {
  function askAgain() {
    // A late refusal must not take the token that has replaced this one.
    if (readToken() === token) forgetToken()
    root.render(<SignIn refused />)
  }
  const client = createClient({ url, token })
  // A token with characters that no header takes would never reach the server, to be refused there.
  client.request('{ serverTime }').catch((error) => {
    if (error instanceof PunctualError && error.code === 'UNAUTHENTICATED') askAgain()
  })
  const authorization = `Bearer ${token}`
  return createTransport({
    url,
    headers: { authorization },
    supportedMethods: ['POST'],
    enableIncrementalDelivery: false,
    subscriptionClient: eventLists(client, askAgain),
    async fetch(input, init) {
      const response = await fetch(input, init)
      // A token that was typed into the headers editor is the user's own experiment.
      if (response.status === 401 && new Headers(init?.headers).get('authorization') === authorization) askAgain()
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
