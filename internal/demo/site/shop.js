// The shop's entry point: shows the page that the URL's fragment names.
import { cartPage } from './cart.js';
import { cataloguePage } from './catalogue.js';
import { checkoutPage } from './checkout.js';
import { blank, fill, find, messageOf, toast } from './dom.js';
import { orderPage, ordersPage } from './order.js';
import { productPage } from './product.js';
import { readCart } from './shopper.js';

/**
 * The signal fires when the visitor leaves the page.
 * @typedef {{ id: string, query: URLSearchParams, cart: Awaited<ReturnType<typeof readCart>>, signal: AbortSignal }} Visit
 */

/** @type {Map<string, (visit: Visit) => Promise<HTMLElement>>} */
const pages = new Map(Object.entries({
  '': cataloguePage, product: productPage, cart: cartPage, checkout: checkoutPage, orders: ordersPage, order: orderPage,
}));

let leaving = new AbortController();

async function show() {
  leaving.abort();
  toast();
  const { signal } = (leaving = new AbortController());
  const [path, query] = location.hash.split('?');
  const [, name = '', id = ''] = path.split('/');
  let page;
  try {
    page = await pages.get(name)?.({ id: decodeURIComponent(id), query: new URLSearchParams(query), cart: await readCart(), signal });
  } catch (error) {
    page = blank('That did not work', messageOf(error));
  }
  if (signal.aborted) return;
  fill(find('main'), page ?? blank('There is no such page'));
  scrollTo(0, 0);
}

addEventListener('hashchange', show);
show();
