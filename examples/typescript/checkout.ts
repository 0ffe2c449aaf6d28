// Buys one mug from a demo shop and pays for it, exactly once, however many answers are lost on the way.
//
//   npm install && npm run generate && npm start
import { filter, firstValueFrom } from 'rxjs';
import { connect } from './client';
import { graphql } from './generated';
import { untilFinal } from './retry';

graphql(`fragment Outcome on MutationPayload { replayed userErrors { code message retryable retryAfterMs } }`);
const FindProduct = graphql(`query FindProduct { result: product(handle: "enamel-mug") { id variants(first: 1) { nodes { id } } } }`);
const StartSession = graphql(`mutation StartSession { result: createGuestSession { token userErrors { code message retryable retryAfterMs } } }`);
const PlaceOrder = graphql(`
  mutation PlaceOrder($input: PlaceOrderInput!) { result: placeOrder(input: $input) { ...Outcome order { id number total { amount currencyCode } } } }
`);
const StartPayment = graphql(`mutation StartPayment($input: StartPaymentInput!) { result: startPayment(input: $input) { ...Outcome } }`);
const Pay = graphql(`mutation Pay($input: CompleteTestPaymentInput!) { result: completeTestPayment(input: $input) { ...Outcome } }`);
const WatchOrder = graphql(`subscription WatchOrder($id: ID!) { orderUpdated(id: $id) { id status } }`);

const url = process.env.ONCECART_URL ?? 'http://127.0.0.1:8080/graphql';
const visitor = connect(url);
const product = await untilFinal(() => visitor.query({ query: FindProduct }));
const { token } = await untilFinal(() => visitor.mutate({ mutation: StartSession }));
const shopper = connect(url, token!);

// The one rule: the key is made here, once for the action, and not inside the function that is retried.
const purchase = {
  clientMutationId: crypto.randomUUID(),
  lines: [{ variantId: product.variants.nodes[0].id, quantity: 1 }],
  email: 'buyer@example.com',
  shippingAddress: { name: 'Buyer', line1: '1 Example Street', city: 'Springfield', countryCode: 'US' },
};
const placed = await untilFinal(() => shopper.mutate({ mutation: PlaceOrder, variables: { input: purchase } }));
const order = placed.order!;
console.log(`Order ${order.number}: ${order.total.amount} ${order.total.currencyCode}, replayed: ${placed.replayed}`);

// Paying is another action, with a key of its own. Keys are kept apart by mutation, so both steps can use it.
const payment = { clientMutationId: crypto.randomUUID(), orderId: order.id };
await untilFinal(() => shopper.mutate({ mutation: StartPayment, variables: { input: payment } }));
await untilFinal(() => shopper.mutate({ mutation: Pay, variables: { input: payment } }));

// With a real provider the money arrives by webhook, so the order's status is what to wait for.
const updates = shopper.subscribe({ query: WatchOrder, variables: { id: order.id } });
const { data } = await firstValueFrom(updates.pipe(filter(update => update.data?.orderUpdated.status !== 'AWAITING_PAYMENT')));
console.log(`It is ${data?.orderUpdated.status}.`);
