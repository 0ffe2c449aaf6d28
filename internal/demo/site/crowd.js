// Runs a flash sale from start to audit, and counts what the server answers.
import { accepted, mutate, newKey, present, send, subscribe } from './api.js';
import { AUDIT, CREATE_PRODUCT, CREATE_SALE, PLACE_ORDER, UPDATE_PRODUCT, WATCH_STOCK } from './operations.js';
import { newGuest } from './shopper.js';

export const BUYERS = 500;
export const UNITS = 50;
export const COPIES = 3;
// A browser has six connections to a server. More than that would only wait in its queue, with their timeouts running.
const BUYERS_AT_ONCE = 6;
const DAY_MS = 86_400_000;

/** @typedef {'waiting' | 'ready' | 'ordered' | 'refused'} Mood */

export class Tally {
  stock = UNITS;
  requests = 0;
  replays = 0;
  refusals = 0;
  /** Buyers whose copies did not all get the same answer. */
  contradicted = 0;
  /** @type {Set<string>} */
  orders = new Set();
  /** @type {Mood[]} */
  buyers = Array(BUYERS).fill('waiting');
}

/** @type {string[]} The guests come back for the next sale, which spares the address's quota of new sessions. */
const guests = [];

/**
 * @param {string} staffToken
 * @param {Tally} tally
 * @param {(stage: string) => void} announce
 */
export async function runSale(staffToken, tally, announce) {
  announce('Putting the tickets on sale…');
  const product = present(accepted(await mutate(CREATE_PRODUCT, {
    handle: `tasting-ticket-${newKey()}`, title: 'Tasting Evening Ticket', variants: [{ price: '20', stock: UNITS, requiresShipping: false }],
  }, staffToken)).product);
  const variantId = product.variants.nodes[0].id;
  const over = new AbortController();
  try {
    // The window is wide because the server's clock decides, and this one may be wrong.
    const [startsAt, endsAt] = [-DAY_MS, DAY_MS].map(offset => new Date(Date.now() + offset).toISOString());
    accepted(await mutate(CREATE_SALE, { variantId, price: '5', quantity: UNITS, startsAt, endsAt }, staffToken));
    subscribe(WATCH_STOCK, { variantId }, { signal: over.signal, next: data => (tally.stock = data.stockChanged.quantityAvailable ?? 0) });

    announce(`Signing in ${BUYERS} buyers…`);
    await everyBuyer(async buyer => {
      guests[buyer] ??= await newGuest();
      tally.buyers[buyer] = 'ready';
    });
    announce('The doors are open…');
    await everyBuyer(buyer => buy(buyer, variantId, tally));

    announce('Auditing the database…');
    const { audit, node } = await send(AUDIT, { variantId }, staffToken);
    tally.stock = present(node?.__typename === 'Variant' ? node.stock : null);
    return audit;
  } finally {
    over.abort();
    accepted(await mutate(UPDATE_PRODUCT, { productId: product.id, expectedVersion: product.version, status: 'ARCHIVED' }, staffToken));
  }
}

/**
 * Sends one order several times at once, under one key.
 * @param {number} buyer
 * @param {string} variantId
 * @param {Tally} tally
 */
async function buy(buyer, variantId, tally) {
  const input = { clientMutationId: newKey(), email: `buyer${buyer}@example.com`, lines: [{ variantId, quantity: 1 }] };
  const outcomes = await Promise.all(Array.from({ length: COPIES }, async () => {
    const { order, replayed, userErrors } = present((await send(PLACE_ORDER, { input }, guests[buyer])).result);
    tally.requests++;
    if (order) tally.orders.add(order.id);
    if (replayed) tally.replays++;
    else if (!order) tally.refusals++;
    tally.buyers[buyer] = order ? 'ordered' : 'refused';
    return order?.id ?? userErrors[0].code;
  }));
  if (new Set(outcomes).size > 1) tally.contradicted++;
}

/**
 * Takes the buyers in random order, and stops at the first failure.
 * @param {(buyer: number) => Promise<void>} work
 */
async function everyBuyer(work) {
  const left = [...Array(BUYERS).keys()];
  await Promise.all(Array.from({ length: BUYERS_AT_ONCE }, async () => {
    while (left.length) await work(left.splice(Math.floor(Math.random() * left.length), 1)[0]);
  })).finally(() => left.splice(0));
}
