import 'reflect-metadata'
import { Extensions, Field, FieldResolver, Resolver } from 'type-graphql'

type TypeThunk = Parameters<typeof Field>[0]
type Decorator = MethodDecorator & PropertyDecorator

type Options = { description: string; nullable?: boolean; defaultValue?: unknown }

/** The object types that have methods, each of which is its own resolver class. */
export const typesWithMethods = new Set<new () => object>()

/**
 * A method is declared as a field resolver. As a plain `@Field`, each call would copy the root into a new instance of
 * the class, where a property of the root's would hide the method of the same name.
 */
const field = (type: TypeThunk, options: Options) =>
  ((prototype: object, name: string, descriptor?: PropertyDescriptor) => {
    if (!descriptor) return Field(type, options)(prototype, name)
    const owner = prototype.constructor as new () => object
    if (!typesWithMethods.has(owner)) Resolver(() => owner)(owner)
    typesWithMethods.add(owner)
    FieldResolver(type!, options)(prototype, name, descriptor)
  }) as Decorator

/** A non-null field or argument. Nothing in the schema goes without a description. */
export const Required = (type: TypeThunk, description: string): Decorator => field(type, { description })

/** A nullable field or argument. An absent one reaches the service absent, unless it has a default. */
export const Nullable = (type: TypeThunk, description: string, defaultValue?: unknown): Decorator =>
  field(type, { description, nullable: true, defaultValue })

/** An input of which exactly one field is given. TypeGraphQL has no `@oneOf`, so schema.ts sets it from this mark. */
export const OneOf = (): ClassDecorator => Extensions({ oneOf: true })
