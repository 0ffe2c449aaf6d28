import { accepted, mutate, present } from './api.js';
import { act, blank, field, fill, h } from './dom.js';
import { SET_COUPON, UPDATE_LINES } from './operations.js';
import { counted, session } from './shopper.js';
import { lineRow, totals } from './summary.js';

/** @import { CartViewFragment as Cart, SetCartCouponMutation } from 'demo-types' */

/** @param {import('./shop.js').Visit} visit */
export async function cartPage({ cart }) {
  const page = h('div');
  const show = (/** @type {typeof cart} */ current) => fill(page, current?.lines.length ? view(current, edited) : blank('Your cart is empty'));
  const edited = (/** @type {Edit} */ payload) => show(counted(present(accepted(payload).cart)));
  show(cart);
  return page;
}

/** @typedef {NonNullable<SetCartCouponMutation['result']>} Edit */

/**
 * @param {Cart} cart
 * @param {(payload: Edit) => void} edited
 */
function view(cart, edited) {
  /**
   * @param {Cart['lines'][number]} line
   * @param {number} change
   */
  const step = ({ variantId, title, quantity }, change) => h('button', {
    ariaLabel: `${change > 0 ? 'One more' : 'One fewer'} ${title}`,
    onclick: act(async () =>
      edited(await mutate(UPDATE_LINES, { cartId: cart.id, lines: [{ variantId, quantity: quantity + change }] }, await session()))),
  }, change > 0 ? '+' : '−');

  const code = h('input', { value: cart.couponCode ?? '', readOnly: Boolean(cart.couponCode), required: true, placeholder: 'Try WELCOME10' });
  const toggleCoupon = async () =>
    edited(await mutate(SET_COUPON, { cartId: cart.id, code: cart.couponCode ? null : code.value }, await session()));

  return h('div', 'columns',
    h('section', 'stack',
      h('h1', '', 'Your cart'),
      h('ul', '', ...cart.lines.map(line => lineRow(line, h('div', 'stepper', step(line, -1), String(line.quantity), step(line, 1)), line.subtotal)))),
    h('aside', 'panel stack',
      h('form', { className: 'inline', onsubmit: act(toggleCoupon) },
        field('Coupon', code), h('button', 'button quiet', cart.couponCode ? 'Remove' : 'Apply')),
      totals(cart),
      ...cart.notices.map(notice => h('p', 'problem', notice.message)),
      h('button', { className: 'button', disabled: cart.notices.length > 0, onclick: () => (location.hash = '#/checkout') }, 'Check out'),
      h('p', 'muted small', 'Shipping and tax follow at the checkout.')));
}
