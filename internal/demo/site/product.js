import { accepted, mutate, send } from './api.js';
import { act, blank, fill, h, money, toast } from './dom.js';
import { ADD_LINES, CREATE_CART, PRODUCT } from './operations.js';
import { picture } from './pictures.js';
import { counted, session } from './shopper.js';

/** @param {import('./shop.js').Visit} visit */
export async function productPage({ id: handle, cart }) {
  const { product } = await send(PRODUCT, { handle });
  if (!product) return blank('There is no such product');
  const variants = product.variants.nodes;
  let chosen = variants.find(variant => variant.availableForSale) ?? variants[0];

  const price = h('p', 'price');
  const stock = h('p', 'muted');
  const add = h('button', { className: 'button', onclick: act(addToCart) }, 'Add to cart');

  /** @param {typeof chosen} variant */
  function choose(variant) {
    chosen = variant;
    const sale = variant.flashSale && new Date(variant.flashSale.startsAt) <= new Date() ? variant.flashSale : null;
    const former = sale ? variant.price : variant.compareAtPrice;
    fill(price, money((sale ?? variant).price), ' ', former && h('s', 'muted', money(former)));
    fill(stock, availability(variant));
    add.disabled = !variant.availableForSale;
  }

  async function addToCart() {
    const lines = [{ variantId: chosen.id, quantity: 1 }];
    const token = await session();
    const payload = cart ? await mutate(ADD_LINES, { cartId: cart.id, lines }, token) : await mutate(CREATE_CART, { lines }, token);
    cart = counted(accepted(payload).cart);
    toast('Added. ', h('a', { href: '#/cart' }, 'View your cart'));
  }

  choose(chosen);
  return h('article', 'product',
    picture(product.handle),
    h('div', 'stack',
      h('p', 'eyebrow', product.vendor),
      h('h1', '', product.title),
      price,
      h('p', 'prose', product.description),
      variants.length > 1 && h('fieldset', 'chips',
        h('legend', '', product.options.map(option => option.name).join(' / ')),
        ...variants.map(variant => h('label', 'chip',
          h('input', { type: 'radio', name: 'variant', checked: variant === chosen, onchange: () => choose(variant) }), variant.title))),
      add,
      stock));
}

/** @param {{ availableForSale: boolean, quantityAvailable?: number | null }} variant */
function availability({ availableForSale, quantityAvailable }) {
  if (!availableForSale) return 'Sold out';
  if (quantityAvailable === 0) return 'On back-order';
  return quantityAvailable ? `${quantityAvailable.toLocaleString()} in stock` : 'Always available';
}
