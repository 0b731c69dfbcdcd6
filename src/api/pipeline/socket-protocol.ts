import { GraphQLError, OperationTypeNode } from 'graphql'
import { type Context, makeServer } from 'graphql-ws'
import { LIMITS } from '../../model/limits.js'
import type { Authenticator } from '../../services/tokens/authenticate.js'
import { createContext } from '../context.js'
import type { ClientSocket } from './client-socket.js'
import { formatFailure } from './errors.js'
import { deliver } from './fan-out.js'
import { pastLimit } from './limits.js'
import type { Pipeline, Prepared } from './pipeline.js'

interface Started {
  connection: ClientSocket
  id: string
  prepared: Prepared
}

/** graphql-ws keeps the protocol, and hands each operation to the pipeline that HTTP uses too. */
export function createSocketProtocol(pipeline: Pipeline, authenticator: Authenticator) {
  async function onConnect({ connectionParams, extra: connection }: Context<Record<string, unknown>, ClientSocket>) {
    const [, given] = Object.entries(connectionParams ?? {}).find(([name]) => /^authorization$/i.test(name)) ?? []
    const authorization = typeof given === 'string' ? given : undefined
    connection.caller = (await authenticator.authenticate(authorization)) ?? undefined
    if (!connection.caller) connection.signOut()
    return connection.caller !== undefined
  }

  /**
   * The iterator through which graphql-ws learns how an operation ended, and says that the client has left.
   * It is no generator, because one that waits cannot be returned. A subscription's results go around it.
   */
  function follow({ connection, id, prepared }: Started): AsyncIterableIterator<never> {
    const controller = new AbortController()
    const { signal } = controller
    const run = async () => {
      connection.operations.set(id, controller)
      try {
        const send = (results: string[]) => connection.sendResults(id, results, signal)
        const answer = async () => {
          if (signal.aborted) return
          const context = createContext(pipeline.app, connection.caller!, () => signal)
          await send([JSON.stringify(await pipeline.execute(prepared, context))])
        }
        const { operation } = prepared.operation
        if (operation === OperationTypeNode.MUTATION) await answer()
        else if (operation === OperationTypeNode.QUERY) await connection.queryTurns.run(answer)
        else {
          const turns = connection.subscriptionTurns
          await deliver(pipeline, prepared, { caller: () => connection.caller!, send, turns, signal })
        }
      } catch (failure) {
        if (!signal.aborted) throw failure
      } finally {
        if (connection.operations.get(id) === controller) connection.operations.delete(id)
      }
    }
    const done = { done: true, value: undefined } as const
    const iterator = {
      [Symbol.asyncIterator]: () => iterator,
      next: () => (connection.readyState === connection.OPEN ? run() : Promise.resolve()).then(() => done),
      return: async () => (controller.abort(), done),
    }
    return iterator
  }

  return makeServer<Record<string, unknown>, ClientSocket>({
    onConnect,
    onSubscribe({ extra: connection, subscriptions }, id, request) {
      try {
        if (Object.keys(subscriptions).length > LIMITS.subscriptionsPerSocket) {
          throw pastLimit(
            `This socket already has the limit of ${LIMITS.subscriptionsPerSocket} subscriptions and operations. End one, or open another socket.`,
          )
        }
        const prepared = pipeline.prepare(request)
        const started: Started = { connection, id, prepared }
        return { schema: pipeline.schema, document: prepared.document, contextValue: started }
      } catch (failure) {
        return [new GraphQLError('Refused', { originalError: failure as Error })]
      }
    },
    execute: ({ contextValue }) => follow(contextValue as Started),
    subscribe: ({ contextValue }) => follow(contextValue as Started),
    onError: (_context, _id, _request, errors) =>
      errors.flatMap((error) => formatFailure(error.originalError ?? error, pipeline.app.log)),
  })
}
