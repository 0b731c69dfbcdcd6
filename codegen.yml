# "npm run generate" emits the schema from the classes in src/api, and then these types from the schema.
schema: schema/schema.graphql
config:
  enumsAsTypes: true
  useTypeImports: true
  strictScalars: true
  scalars:
    DateTime: string
    Duration: string
    JSON: unknown
generates:
  src/client/generated/schema.ts:
    plugins:
      - typescript
