// The Relay compiler's output, run by Relay's own store against the server.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, test } from 'node:test';
import Relay from 'relay-runtime';
import PageQuery from './generated/relay/artifacts/CataloguePageQuery.graphql.ts';
import ProductQuery from './generated/relay/artifacts/CatalogueProductQuery.graphql.ts';
import FirstQuery from './generated/relay/artifacts/CatalogueQuery.graphql.ts';
import productFragment from './generated/relay/artifacts/Catalogue_product.graphql.ts';
import listFragment from './generated/relay/artifacts/Catalogue_products.graphql.ts';
import { startServer } from './server.js';

const server = await startServer('--demo');
after(() => server.stop());

test('Relay pages through a connection and refetches one of its nodes', async () => {
  const environment = new Relay.Environment({
    network: Relay.Network.create(async (operation, variables) => ({ data: await server.send(operation.text, variables) })),
    store: new Relay.Store(new Relay.RecordSource()),
  });
  const fetch = (query, variables) => Relay.fetchQuery(environment, query, variables).toPromise();
  const read = (fragment, reference) => environment.lookup(Relay.getSelector(fragment, reference)).data;

  const root = await fetch(FirstQuery, {});
  const list = () => read(listFragment, root).products;
  assert.equal(list().edges.length, 10);
  for (let pages = 1; pages < 3; pages++) await fetch(PageQuery, { first: 10, after: list().pageInfo.endCursor });
  const { products } = await server.send('{ products(first: 250, sort: TITLE) { nodes { handle } } }');
  assert.deepEqual(list().edges.map(edge => edge.node.handle), products.nodes.map(product => product.handle));
  assert.equal(list().pageInfo.hasNextPage, false);

  const { node } = list().edges[0];
  const { id, version } = read(productFragment, node);
  await server.send('mutation($input: UpdateProductInput!) { updateProduct(input: $input) { replayed } }',
    { input: { clientMutationId: randomUUID(), productId: id, expectedVersion: version, title: 'Renamed' } }, server.staffToken);
  await fetch(ProductQuery, { id });
  assert.equal(read(productFragment, node).title, 'Renamed');
});
