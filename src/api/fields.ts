import 'reflect-metadata'
import { Extensions, Field } from 'type-graphql'

type TypeThunk = Parameters<typeof Field>[0]
type Decorator = MethodDecorator & PropertyDecorator

/** A non-null field or argument. Nothing in the schema goes without a description. */
export const Required = (type: TypeThunk, description: string): Decorator => Field(type, { description })

/** A nullable field or argument. An absent one reaches the service absent, unless it has a default. */
export const Nullable = (type: TypeThunk, description: string, defaultValue?: unknown): Decorator =>
  Field(type, { description, nullable: true, defaultValue })

/** An input of which exactly one field is given. TypeGraphQL has no `@oneOf`, so schema.ts sets it from this mark. */
export const OneOf = (): ClassDecorator => Extensions({ oneOf: true })
