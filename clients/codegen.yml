schema: generated/schema.graphql
documents: ../examples/operations/*.graphql
generates:
  generated/codegen/:
    preset: client
    config:
      # A new scalar fails here until it is given a type, rather than becoming `unknown` in every client.
      strictScalars: true
      scalars: {Decimal: string, DateTime: string}
