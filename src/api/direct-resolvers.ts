import { type GraphQLFieldResolver, type GraphQLSchema, isObjectType } from 'graphql'
import { getMetadataStorage } from 'type-graphql'

type Storage = ReturnType<typeof getMetadataStorage>
type Handler = Storage['queries'][number] | Storage['fieldResolvers'][number]
type Param = NonNullable<Handler['params']>[number]
type Bag = Record<string, unknown>
type Resolver = GraphQLFieldResolver<Bag, Bag, Bag>

function readerOf(param: Param): Resolver | undefined {
  switch (param.kind) {
    case 'root':
      return param.propertyName ? (root) => root[param.propertyName!] : (root) => root
    case 'args':
      return (_root, args) => args
    case 'arg':
      return (_root, args) => args[param.name]
    case 'context':
      return param.propertyName ? undefined : (_root, _args, context) => context
    default:
      return undefined
  }
}

function directResolver(handler: Handler): Resolver | undefined {
  const prototype = handler.target.prototype as object
  const method = Object.getOwnPropertyDescriptor(prototype, handler.methodName)?.value as unknown
  const readers = handler.params!.toSorted((a, b) => a.index - b.index).map(readerOf)
  if (typeof method !== 'function' || handler.middlewares?.length || handler.roles) return undefined
  if (!readers.every((reader) => reader !== undefined)) return undefined
  const call = method.bind(prototype) as (...params: unknown[]) => unknown
  return (root, args, context, info) => call(...readers.map((read) => read(root, args, context, info)))
}

/**
 * Has each field call its method directly. On every call TypeGraphQL's own wrapper looks the class up in a list, copies
 * the root and every input into class instances, and awaits each argument. Our methods need none of that: they use no
 * `this`, and services take arguments as graphql made them. A method with a middleware keeps the wrapper.
 */
export function callResolversDirectly(schema: GraphQLSchema): void {
  const { queries, mutations, subscriptions, fieldResolvers, objectTypes } = getMetadataStorage()
  const rewire = (typeName: string | undefined, handler: Handler) => {
    const type = schema.getType(typeName ?? '')
    const field = isObjectType(type) ? type.getFields()[handler.schemaName] : undefined
    if (field) field.resolve = directResolver(handler) ?? field.resolve
  }
  for (const handler of queries) rewire('Query', handler)
  for (const handler of mutations) rewire('Mutation', handler)
  for (const handler of subscriptions) rewire('Subscription', handler)
  for (const handler of fieldResolvers) {
    rewire(objectTypes.find(({ target }) => target === handler.getObjectType!())?.name, handler)
  }
}
