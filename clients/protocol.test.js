// The server against the reference implementations of its three protocols.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { buildClientSchema, buildSchema, findBreakingChanges, getIntrospectionQuery, validateSchema } from 'graphql';
import { auditServer } from 'graphql-http';
import { createClient as sseClient } from 'graphql-sse';
import { createClient as wsClient } from 'graphql-ws';
import WebSocket from 'ws';
import { startServer } from './server.js';

const server = await startServer();
after(() => server.stop());

test('all 61 checks of the graphql-http audit pass', async () => {
  const results = await auditServer({ url: server.url });
  assert.deepEqual(results.filter(result => result.status !== 'ok').map(result => `${result.name}: ${result.reason}`), []);
  assert.equal(results.length, 61);
});

test('the committed schema is the one that is served', async () => {
  const served = buildClientSchema(await server.send(getIntrospectionQuery()));
  const committed = buildSchema(readFileSync(new URL('../schema.generated.graphql', import.meta.url), 'utf8'));
  const differences = [...findBreakingChanges(served, committed), ...findBreakingChanges(committed, served)];
  assert.deepEqual(validateSchema(served), []);
  // Each implementation has built-in directives of its own, and graphql-js drops an unused built-in scalar.
  assert.deepEqual(differences.filter(change => !/^DIRECTIVE_/.test(change.type) && !/^Standard scalar/.test(change.description)), []);
});

const clients = {
  'graphql-ws': headers => wsClient({ url: server.url.replace('http', 'ws'), webSocketImpl: WebSocket, connectionParams: headers }),
  'graphql-sse': headers => sseClient({ url: server.url, headers }),
};

for (const [name, connect] of Object.entries(clients)) {
  test(`${name} follows stock and an order request`, { timeout: 60_000 }, async t => {
    const { createProduct } = await server.send(
      'mutation($input: CreateProductInput!) { createProduct(input: $input) { product { variants { nodes { id } } } } }',
      { input: { clientMutationId: randomUUID(), handle: name, title: 'Mug', variants: [{ price: '5', stock: 10 }] } },
      server.staffToken,
    );
    const [{ id }] = createProduct.product.variants.nodes;
    const { token } = (await server.send('mutation { createGuestSession { token } }')).createGuestSession;
    const client = connect({ Authorization: `Bearer ${token}` });
    t.after(() => client.dispose());
    const next = async results => (await results.next()).value?.data;
    const key = randomUUID();

    const stock = client.iterate({ query: `subscription { stockChanged(variantId: "${id}") { quantityAvailable } }` });
    assert.equal((await next(stock)).stockChanged.quantityAvailable, 10);
    const placed = client.iterate({
      query: 'mutation($input: PlaceOrderInput!) { placeOrderAsync(input: $input) { userErrors { message } } }',
      variables: {
        input: {
          clientMutationId: key,
          email: 'buyer@example.com',
          lines: [{ variantId: id, quantity: 3 }],
          shippingAddress: { name: 'Buyer', line1: '1 Example Street', city: 'Springfield', countryCode: 'US' },
        },
      },
    });
    assert.deepEqual((await next(placed)).placeOrderAsync.userErrors, []);

    let status;
    for await (const { data } of client.iterate({ query: `subscription { orderRequestUpdated(clientMutationId: "${key}") { status } }` })) {
      status = data.orderRequestUpdated.status;
    }
    assert.equal(status, 'SUCCEEDED');
    assert.equal((await next(stock)).stockChanged.quantityAvailable, 7);
    await stock.return();
  });
}
