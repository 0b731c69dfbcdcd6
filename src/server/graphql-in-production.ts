// As it loads, graphql-js reads NODE_ENV, and outside production makes each of its many type checks look for a second
// copy of itself. The variable is put back, since handlers and commands inherit it.
import { createRequire } from 'node:module'

const given = process.env.NODE_ENV
process.env.NODE_ENV = 'production'
createRequire(import.meta.url)('graphql')
if (given === undefined) delete process.env.NODE_ENV
else process.env.NODE_ENV = given
