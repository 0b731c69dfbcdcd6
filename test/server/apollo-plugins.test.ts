import { once } from 'node:events'
import { ApolloServerPluginCacheControl } from '@apollo/server/plugin/cacheControl'
import { ApolloServerPluginInlineTrace } from '@apollo/server/plugin/inlineTrace'
import { expect, it, onTestFinished } from 'vitest'
import { createHttpServer } from '../../src/server/http.js'
import { readSettings } from '../../src/server/settings.js'
import { startTestServer } from '../support/server.js'

it("runs Apollo's own plugins, and shows a plugin every step of a request", async () => {
  const steps: string[] = []
  const step = (name: string) => async () => void steps.push(name)
  const recorder = {
    requestDidStart: async () => ({
      parsingDidStart: step('parse'),
      validationDidStart: step('validate'),
      executionDidStart: async () => ({ willResolveField: ({ info }) => void steps.push(info.fieldName) }),
    }),
  }
  const server = await startTestServer()
  onTestFinished(() => server.close())
  const plugins = [ApolloServerPluginInlineTrace(), ApolloServerPluginCacheControl({ defaultMaxAge: 60 }), recorder]
  const http = await createHttpServer(server.app, readSettings({}), plugins)
  onTestFinished(() => http.close())
  await once(http.server.listen(0, '127.0.0.1'), 'listening')

  const response = await fetch(`http://127.0.0.1:${http.server.address().port}/graphql?query={runs{totalCount}}`, {
    headers: { authorization: `Bearer ${server.token}`, 'apollo-federation-include-trace': 'ftv1' },
  })
  const { data, extensions } = await response.json()
  expect(data).toEqual({ runs: { totalCount: 0 } })
  expect(steps).toEqual(['parse', 'validate', 'runs', 'totalCount'])
  expect(Buffer.from(extensions.ftv1, 'base64').toString()).toContain('totalCount')
  expect(response.headers.get('cache-control')).toBe('max-age=60, public')
})
