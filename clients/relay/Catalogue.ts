// What a Relay app needs of the schema: a connection to page through, and a fragment to refetch by id.
import { graphql } from 'relay-runtime';

graphql`
  query CatalogueQuery {
    ...Catalogue_products
  }
`;

graphql`
  fragment Catalogue_products on Query
  @argumentDefinitions(first: { type: "Int", defaultValue: 10 }, after: { type: "String" })
  @refetchable(queryName: "CataloguePageQuery") {
    products(first: $first, after: $after, sort: TITLE) @connection(key: "Catalogue_products") {
      edges { node { handle ...Catalogue_product } }
    }
  }
`;

graphql`
  fragment Catalogue_product on Product @refetchable(queryName: "CatalogueProductQuery") {
    title
    version
    priceRange { min { amount currencyCode } }
  }
`;
