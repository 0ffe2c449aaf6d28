import { send } from './api.js';
import { act, fill, h, messageOf, money, toast } from './dom.js';
import { PRODUCTS } from './operations.js';
import { picture } from './pictures.js';

/** @import { CatalogueQuery, ProductSort } from 'demo-types' */
/** @import { Visit } from './shop.js' */

const TAGS = { '': 'All', coffee: 'Coffee', kitchen: 'Kitchen', stationery: 'Stationery', gift: 'Gifts', sale: 'Reduced' };
const SORTS = { '': 'Featured', TITLE: 'A to Z', PRICE_ASC: 'Lowest price', PRICE_DESC: 'Highest price' };
const TYPING_PAUSE_MS = 150;

/** @param {Visit} visit */
export async function cataloguePage({ query, signal }) {
  const grid = h('div', 'grid');
  const more = h('button', { className: 'button quiet more' }, 'Show more');
  let newest = 0;

  /** @param {string | null} [after] */
  async function load(after) {
    const request = ++newest;
    const tag = query.get('tag');
    const sort = /** @type {ProductSort | null} */ (query.get('sort'));
    const { products } = await send(PRODUCTS, { search: query.get('search'), sort, tags: tag ? [tag] : null, after });
    if (request !== newest) return;
    if (after) grid.append(...products.nodes.map(card));
    else fill(grid, ...products.nodes.map(card), !products.nodes.length && h('p', 'muted', 'Nothing matches that.'));
    more.hidden = !products.pageInfo.hasNextPage;
    more.onclick = act(() => load(products.pageInfo.endCursor));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  function choose(name, value) {
    if (signal.aborted) return;
    if (value) query.set(name, value);
    else query.delete(name);
    history.replaceState(null, '', `#/?${query}`);
    load().catch(error => toast(messageOf(error)));
  }

  let typing = 0;
  const search = h('input', { type: 'search', placeholder: 'Search the shop', ariaLabel: 'Search', maxLength: 200, value: query.get('search') ?? '' });
  search.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => choose('search', search.value.trim()), TYPING_PAUSE_MS);
  };
  const sort = h('select', { ariaLabel: 'Sort', onchange: () => choose('sort', sort.value) },
    ...Object.entries(SORTS).map(([value, label]) => h('option', { value, selected: value === query.get('sort') }, label)));
  const tags = Object.entries(TAGS).map(([tag, label]) => h('label', 'chip',
    h('input', { type: 'radio', name: 'tag', checked: tag === (query.get('tag') ?? ''), onchange: () => choose('tag', tag) }), label));

  await load();
  return h('div', '',
    h('section', 'hero',
      h('div', '',
        h('h1', '', 'Good things, sold exactly once.'),
        h('p', 'muted', 'Double-click, reload or lose your signal at the checkout. You still get one order.')),
      h('a', { className: 'teaser', href: '/rush' }, h('strong', '', '500 buyers, 50 tickets'), 'Watch a flash sale hold →')),
    h('div', 'filters', h('div', 'chips', ...tags), search, sort),
    grid,
    more);
}

/** @param {CatalogueQuery['products']['nodes'][number]} product */
function card({ handle, title, productType, availableForSale, priceRange: { min, max } }) {
  return h('a', { className: 'card', href: `#/product/${encodeURIComponent(handle)}` },
    picture(handle),
    !availableForSale && h('span', 'pill', 'Sold out'),
    h('h2', '', title),
    h('p', 'spread', h('span', 'muted', productType), h('span', '', min.amount !== max.amount && 'from ', money(min))));
}
