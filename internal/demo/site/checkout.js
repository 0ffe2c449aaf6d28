import { accepted, mutate, present, send } from './api.js';
import { act, blank, field, fill, h, messageOf, money, toast } from './dom.js';
import { PLACE_ORDER, QUOTE } from './operations.js';
import { session } from './shopper.js';
import { lineRow, totals } from './summary.js';

const COUNTRIES = ['GB', 'AU', 'BR', 'CA', 'DE', 'FR', 'IN', 'JP', 'US'];

/** @param {import('./shop.js').Visit} visit */
export async function checkoutPage({ cart }) {
  if (!cart?.lines.length) return blank('Your cart is empty');
  const cartId = cart.id;
  const token = await session();

  const email = h('input', { type: 'email', required: true, autocomplete: 'email', value: 'buyer@example.com' });
  const name = h('input', { required: true, autocomplete: 'name', value: 'Demo Buyer' });
  const line1 = h('input', { required: true, autocomplete: 'address-line1', value: '1 Example Street' });
  const city = h('input', { required: true, autocomplete: 'address-level2', value: 'London' });
  const regions = new Intl.DisplayNames('en', { type: 'region' });
  const country = h('select', {}, ...COUNTRIES.map(value => h('option', { value }, regions.of(value))));
  const methods = h('fieldset', 'methods');
  const summary = h('div', 'stack');
  const place = h('button', 'button', 'Place order');

  /** @type {string | undefined} */
  let shippingMethodId;
  /** @type {string | undefined} The total on show. The server refuses to charge any other. */
  let expectedTotal;
  let newest = 0;

  const purchase = () => ({
    cartId, shippingMethodId, shippingAddress: { name: name.value, line1: line1.value, city: city.value, countryCode: country.value },
  });

  async function quote() {
    const request = ++newest;
    const { quoteOrder } = await send(QUOTE, { input: purchase() }, token);
    if (request !== newest) return;
    expectedTotal = quoteOrder.total?.amount;
    place.disabled = !expectedTotal;
    fill(summary, totals(quoteOrder), ...quoteOrder.userErrors.map(error => h('p', 'problem', error.message)));
    const chosen = shippingMethodId ?? quoteOrder.shippingOptions[0]?.method.id;
    const hadFocus = methods.contains(document.activeElement);
    fill(methods, chosen && h('legend', '', 'Shipping'), ...quoteOrder.shippingOptions.map(({ method, price }) => h('label', '',
      h('input', { type: 'radio', name: 'method', checked: method.id === chosen, onchange: () => (shippingMethodId = method.id) }),
      h('span', '', method.name), money(price))));
    if (hadFocus) methods.querySelector(/** @type {'input'} */ (':checked'))?.focus();
  }

  async function placeOrder() {
    const payload = await mutate(PLACE_ORDER, { ...purchase(), email: email.value, paymentMethod: 'TEST', expectedTotal }, token);
    // CART_ALREADY_ORDERED, from a second tab, comes with the order too.
    if (!payload.order) await quote();
    location.hash = `#/order/${present(payload.order ?? accepted(payload).order).id}`;
  }

  country.onchange = () => (shippingMethodId = undefined);
  await quote();
  return h('form', { className: 'columns', onsubmit: act(placeOrder), onchange: () => quote().catch(error => toast(messageOf(error))) },
    h('section', 'stack',
      h('h1', '', 'Checkout'),
      field('Email', email), field('Name', name), field('Address', line1), field('City', city), field('Country', country),
      methods),
    h('aside', 'panel stack',
      h('ul', '', ...cart.lines.map(line => lineRow(line, h('p', 'muted', `Quantity ${line.quantity}`), line.subtotal))),
      summary,
      place));
}
