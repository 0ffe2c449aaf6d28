schema: [graph/*.graphqls]
exec:
  layout: follow-schema
  dir: graph
  package: graph
model:
  filename: models/models.generated.go
  package: models
resolver:
  layout: follow-schema
  dir: resolvers
  package: resolvers
  filename_template: "{name}.go"
  omit_template_comment: true

autobind: [oncecart/models]
omit_complexity: true # internal/gqlhttp prices a query from the schema alone
omit_enum_json_marshalers: true
omit_getters: true
omit_gqlgen_file_notice: true
omit_root_models: true
omit_slice_element_pointers: true
skip_mod_tidy: true
skip_validation: true

directives:
  locking: {skip_runtime: true} # read once, at start-up

models:
  ID:
    model: oncecart/models.ID
  Int:
    model:
      - github.com/99designs/gqlgen/graphql.Int32
      - github.com/99designs/gqlgen/graphql.Int64
  DateTime:
    model: github.com/99designs/gqlgen/graphql.Time
  AddressInput:
    model: oncecart/models.Address
  UpdateCartInput:
    fields:
      email: {omittable: true}
      shippingAddress: {omittable: true}
      billingAddress: {omittable: true}
      shippingMethodId: {omittable: true}
  Money:
    fields:
      amount: {resolver: true}
      currencyCode: {resolver: true}
  ImageInput:
    model: oncecart/models.Image
  SelectedOptionInput:
    model: oncecart/models.SelectedOption
  Variant:
    fields:
      selectedOptions: {fieldName: Options}
      stock: {fieldName: StockLevel}
  UpdateVariantInput:
    fields:
      compareAtPrice: {omittable: true}
      sku: {omittable: true}
      barcode: {omittable: true}
      imageUrl: {omittable: true}
  UpdateCollectionInput:
    fields:
      image: {omittable: true}
