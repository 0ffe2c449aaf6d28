schema: ${ONCECART_URL:http://127.0.0.1:8080/graphql}
documents: checkout.ts
generates:
  generated/:
    preset: client
    presetConfig: {fragmentMasking: false}
    config:
      strictScalars: true
      scalars: {Decimal: string, DateTime: string}
      enumsAsTypes: true
  generated/possible-types.ts:
    plugins: [fragment-matcher]
