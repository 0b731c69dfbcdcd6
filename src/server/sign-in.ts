import type { FastifyRequest } from 'fastify'
import type { Caller } from '../access/caller.js'
import type { Authenticator } from '../services/tokens/authenticate.js'
import { HttpError } from './http-error.js'

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on the routes that require one. */
    caller: Caller
  }
}

/** The options of a route that needs a token. */
export interface SignedIn {
  onRequest: (request: FastifyRequest) => Promise<void>
}

/** Runs before the body is read, so that a stranger's request costs next to nothing. */
export const requireCaller = (authenticator: Authenticator) => async (request: FastifyRequest) => {
  const caller = await authenticator.authenticate(request.headers.authorization)
  if (!caller) throw new HttpError(401, 'UNAUTHENTICATED', 'Send a valid token, as "Authorization: Bearer <token>".')
  request.caller = caller
}
