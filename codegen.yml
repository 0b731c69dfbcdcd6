# "npm run generate" emits the schema from the classes in src/api, and then these types from the schema.
schema: schema/schema.graphql
ignoreNoDocuments: true
config:
  enumsAsTypes: true
  useTypeImports: true
  strictScalars: true
  # Documents are strings, so that no face needs the graphql package at run time.
  documentMode: string
  scalars:
    DateTime: string
    Duration: string
    JSON: unknown
generates:
  src/client/generated/schema.ts:
    plugins:
      - typescript
  src/client/generated/operations.ts:
    documents: src/client/*.graphql
    plugins: &operations
      - typescript-operations
      - typed-document-node
  src/cli/generated/operations.ts:
    documents: src/cli/**/*.graphql
    plugins: *operations
  src/dashboard/generated/operations.ts:
    documents: src/dashboard/**/*.graphql
    plugins: *operations
