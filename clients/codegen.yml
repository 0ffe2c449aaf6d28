schema: generated/schema.graphql
config:
  # A new scalar fails here until it is given a type, rather than becoming `unknown` in every client.
  strictScalars: true
  scalars: {Decimal: string, DateTime: string}
generates:
  generated/codegen/:
    documents: ../examples/operations/*.graphql
    preset: client
  generated/demo-types.d.ts:
    documents: ../internal/demo/site/operations.js
    plugins: [typescript, typescript-operations]
    config: {enumsAsTypes: true}
