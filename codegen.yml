# What `npm run generate` writes from the schema and from each face's operations.
schema: schema/schema.graphql
config:
  enumsAsTypes: true
  useTypeImports: true
  strictScalars: true
  # Documents are strings, so that no face needs the graphql package at run time.
  documentMode: string
  scalars: { DateTime: string, Duration: string, JSON: unknown }
generates:
  src/client/generated/schema.ts:
    plugins: [typescript]
  src/client/generated/operations.ts:
    documents: src/client/**/*.graphql
    plugins: [typescript-operations, typed-document-node]
  src/cli/generated/operations.ts:
    documents: src/cli/**/*.graphql
    plugins: [typescript-operations, typed-document-node]
  src/mcp/generated/operations.ts:
    documents: src/mcp/**/*.graphql
    plugins: [typescript-operations, typed-document-node]
  src/dashboard/generated/operations.ts:
    documents: src/dashboard/**/*.graphql
    plugins: [typescript-operations, typed-document-node]
