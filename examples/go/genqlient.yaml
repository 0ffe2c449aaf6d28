schema: ../../schema.generated.graphql # or the output of "oncecart schema"
operations: [checkout.graphql]
generated: generated.go
# Without this an optional input that you leave alone is sent as "" or 0, and a null object reads as an empty one.
optional: pointer
bindings:
  Decimal: {type: string}
  DateTime: {type: time.Time}
