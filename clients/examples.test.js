// The two example checkouts, generated and run as their comments say, through a proxy that spoils answers.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { gql } from '@apollo/client';
import { mishaps, SHED_FOR_MS, startProxy } from './proxy.js';
import { startServer } from './server.js';

const server = await startServer('--demo');
after(() => server.stop());

// The copy finds its packages in this directory's node_modules, which spares a second install.
const typescript = join(import.meta.dirname, 'generated/typescript');
const go = join(import.meta.dirname, '../examples/go');
cpSync(join(go, '../typescript'), typescript, { recursive: true, filter: path => basename(path) !== 'node_modules' });

async function run(cwd, url, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...process.env, ONCECART_URL: url } })
    .catch(failure => assert.fail(failure.message + failure.stdout));
  return stdout;
}

await Promise.all([run(typescript, server.url, 'npm', 'run', 'generate'), run(go, server.url, 'go', 'generate')]);

const checkouts = {
  TypeScript: { buy: url => run(typescript, url, 'npm', 'start'), status: 'CONFIRMED' },
  Go: { buy: url => run(go, url, 'go', 'run', '.', url), status: 'AWAITING_PAYMENT' },
};
const allOrders = async () => (await server.send('{ orders { nodes { number status } } }', {}, server.staffToken)).orders.nodes;

for (const [language, { buy, status }] of Object.entries(checkouts)) {
  test(`the ${language} checkout makes one order, whatever happens to its answers`, async t => {
    const { drop, badGateway, shed, fault, retryable } = mishaps;
    const plans = { FindProduct: [drop, shed], StartSession: [fault], PlaceOrder: [drop, badGateway, retryable] };
    const proxy = await startProxy(t, server.url, name => plans[name] ?? [drop]);
    const before = await allOrders();

    const printed = await buy(proxy.url);

    const [order, ...older] = await allOrders();
    assert.deepEqual(older, before);
    assert.equal(order.status, status);
    assert.match(printed, new RegExp(`Order ${order.number}: 19.00 USD, replayed: true`));
    const tries = name => proxy.seen.filter(request => request.operationName === name);
    const orders = tries('PlaceOrder').map(request => request.variables);
    assert.deepEqual(orders, Array(4).fill(orders[0]));
    const [, turnedAway, back] = tries('FindProduct');
    assert.ok(back.at - turnedAway.at >= SHED_FOR_MS, 'it stays away for as long as it is asked to');
  });
}

test("Apollo's cache merges Money, matches interfaces and joins pages", async () => {
  const { connect } = await import('./generated/typescript/client.ts');
  const client = connect(server.url);
  const price = fields => gql(`{ product(handle: "enamel-mug") { id priceRange { ${fields} } } }`);
  await client.query({ query: price('min { amount }') });
  const { data } = await client.query({ query: price('min { currencyCode } max { amount }') });
  const { min } = client.readQuery({ query: price('min { amount currencyCode }') }).product.priceRange;
  assert.deepEqual(min, { __typename: 'Money', amount: '14.00', currencyCode: 'USD' });

  const { id } = data.product;
  assert.equal(client.readFragment({ id: `Product:${id}`, fragment: gql`fragment Any on Node { id }` }).id, id);

  const query = gql`query($after: String) { products(first: 5, after: $after) { edges { cursor node { id } } pageInfo { endCursor hasNextPage } } }`;
  const first = await client.query({ query });
  await client.query({ query, variables: { after: first.data.products.pageInfo.endCursor }, fetchPolicy: 'network-only' });
  assert.equal(client.readQuery({ query }).products.edges.length, 10);
});
