// The parts that a cart, a checkout and an order have in common.
import { h, money } from './dom.js';
import { picture } from './pictures.js';

/** @typedef {import('demo-types').PriceFragment | null} Amount */

/**
 * @param {{ title: string, variant?: { product: { handle: string } } | null }} line
 * @param {import('./dom.js').Child} detail
 * @param {Amount} [amount]
 */
export const lineRow = ({ title, variant }, detail, amount) =>
  h('li', 'line', picture(variant?.product.handle ?? ''), h('div', '', h('h3', '', title), detail), amount && h('span', '', money(amount)));

/** @param {{ subtotal?: Amount, discount?: Amount, shipping?: Amount, tax?: Amount, total?: Amount, taxIncluded?: boolean | null }} amounts */
export function totals({ subtotal, discount, shipping, tax, total, taxIncluded }) {
  /**
   * @param {string} label
   * @param {Amount} [amount]
   */
  const row = (label, amount, sign = '') => amount && h('div', 'spread', h('dt', '', label), h('dd', '', sign + money(amount)));
  return h('dl', 'totals',
    row('Goods', subtotal),
    Number(discount?.amount) > 0 && row('Discount', discount, '−'),
    row('Shipping', shipping),
    row(taxIncluded ? 'Tax, included' : 'Tax', tax),
    row('Total', total));
}
