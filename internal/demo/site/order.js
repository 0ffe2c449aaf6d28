import { accepted, mutate, present, send, subscribe } from './api.js';
import { act, blank, field, fill, h, money, time, toast } from './dom.js';
import { CANCEL_ORDER, COMPLETE_PAYMENT, ORDERS, READ_ORDER, START_PAYMENT, UPDATE_REMARK, WATCH_ORDER } from './operations.js';
import { hasSession, session } from './shopper.js';
import { lineRow, totals } from './summary.js';

/** @import { OrderStatus, OrderViewFragment as Order } from 'demo-types' */

/** @param {string} value Such as AWAITING_PAYMENT. */
const words = value => value[0] + value.slice(1).toLowerCase().replaceAll('_', ' ');

/** @param {OrderStatus} status */
const pill = status => h('span', `pill ${status.toLowerCase()}`, words(status));

export async function ordersPage() {
  const orders = hasSession() ? (await send(ORDERS, {}, await session())).orders.nodes : [];
  if (!orders.length) return blank('No orders yet');
  return h('section', 'stack narrow',
    h('h1', '', 'Your latest orders'),
    ...orders.map(order => h('a', { className: 'panel spread', href: `#/order/${order.id}` },
      h('div', '', h('h3', '', `Order ${order.number}`), h('p', 'muted', `${time(order.createdAt)} · ${money(order.total)}`)),
      pill(order.status))));
}

/** @param {import('./shop.js').Visit} visit */
export async function orderPage({ id: orderId, signal }) {
  const token = await session();
  const { order } = await send(READ_ORDER, { id: orderId }, token);
  if (!order) return blank('There is no such order');

  const status = h('span', { role: 'status' });
  const history = h('ol', 'history');
  const remark = remarkEditor(order, token);
  const payment = h('div', 'stack',
    h('button', { className: 'button', onclick: act(pay) }, `Pay ${money(order.total)} with test money`),
    h('button', { className: 'button quiet', onclick: act(cancel) }, 'Cancel order'),
    order.expiresAt && h('p', 'muted small', `Your goods are held until ${time(order.expiresAt)}.`));
  let changesShown = 0;

  /** @param {Order} current */
  function show(current) {
    remark.follow(current);
    // A mutation's answer and the subscription can overtake each other.
    if (current.history.length <= changesShown) return;
    changesShown = current.history.length;
    fill(status, pill(current.status));
    fill(history, ...current.history.map(change => h('li', 'spread', words(change.kind), h('span', 'muted small', time(change.createdAt)))));
    payment.hidden = current.status !== 'AWAITING_PAYMENT';
  }

  async function pay() {
    accepted(await mutate(START_PAYMENT, { orderId }, token));
    show(present(accepted(await mutate(COMPLETE_PAYMENT, { orderId }, token)).order));
    toast('Paid. Thank you.');
  }

  async function cancel() {
    show(present(accepted(await mutate(CANCEL_ORDER, { orderId }, token)).order));
  }

  show(order);
  subscribe(WATCH_ORDER, { id: orderId }, { token, signal, next: data => show(data.orderUpdated) });
  return h('div', 'columns',
    h('section', 'stack',
      h('div', 'spread', h('h1', '', `Order ${order.number}`), status),
      h('p', 'muted', 'This page is live. Open it in a second tab, and act in either.'),
      history,
      remark.form),
    h('aside', 'panel stack',
      h('ul', '', ...order.lines.map(line => lineRow(line, h('p', 'muted', `${line.quantity} × ${money(line.unitPrice)}`)))),
      totals(order),
      payment));
}

/**
 * An optimistic edit: it names the version that its text began from, so it cannot overwrite an edit that it has not seen.
 * @param {Order} seen
 * @param {string} token
 */
function remarkEditor(seen, token) {
  const text = h('textarea', { rows: 3, maxLength: 5000, value: seen.remark ?? '', placeholder: 'Leave it by the door' });
  const conflict = h('p', { className: 'problem', role: 'alert' });
  let edited = false;
  text.oninput = () => (edited = true);

  async function save() {
    const remark = text.value;
    const payload = await mutate(UPDATE_REMARK, { orderId: seen.id, expectedVersion: seen.version, remark }, token);
    seen = payload.order ?? seen;
    if (payload.userErrors[0]?.code === 'VERSION_CONFLICT') {
      fill(conflict, `Someone has changed the remark to “${seen.remark ?? ''}”. Save again to replace it.`);
      return;
    }
    accepted(payload);
    edited = text.value !== remark;
    fill(conflict);
    toast('Remark saved.');
  }

  return {
    form: h('form', { className: 'stack', onsubmit: act(save) }, field('Remark for the shop', text), conflict, h('button', 'button quiet fit', 'Save remark')),
    /** @param {Order} current */
    follow(current) {
      if (edited || current.version <= seen.version) return;
      seen = current;
      text.value = current.remark ?? '';
    },
  };
}
