// The flash sale's page.
import { BUYERS, COPIES, runSale, Tally, UNITS } from './crowd.js';
import { act, field, fill, find, h, messageOf } from './dom.js';

const PAINT_EVERY_MS = 80;

// The token lives only in this field. A fragment is never sent to a server, and it leaves the address bar at once.
const token = h('input', { type: 'password', required: true, autocomplete: 'off', placeholder: 'oncecart_staff_…' });
function takeToken() {
  token.value = new URLSearchParams(location.hash.slice(1)).get('token') ?? token.value;
  history.replaceState(null, '', location.pathname);
}
addEventListener('hashchange', takeToken);
takeToken();

/** @type {[label: string, count: (tally: Tally) => number][]} */
const COUNTS = [
  ['In stock', tally => tally.stock],
  ['Requests', tally => tally.requests],
  ['Orders', tally => tally.orders.size],
  ['Refusals', tally => tally.refusals],
  ['Replays', tally => tally.replays],
];
const figures = COUNTS.map(() => h('dd'));
const dots = Array.from({ length: BUYERS }, () => h('i'));
const stage = h('p', { className: 'muted', role: 'status' }, 'Each dot is a buyer.');
const verdict = h('section', { className: 'verdict', ariaLive: 'polite' });

/** @param {Tally} tally */
function paint(tally) {
  COUNTS.forEach(([, count], i) => fill(figures[i], count(tally).toLocaleString('en')));
  tally.buyers.forEach((mood, i) => dots[i].className !== mood && (dots[i].className = mood));
}

async function start() {
  const tally = new Tally();
  const painter = setInterval(() => paint(tally), PAINT_EVERY_MS);
  fill(verdict);
  find('.panel').scrollIntoView({ block: 'nearest' });
  try {
    judge(tally, await runSale(token.value.trim(), tally, text => fill(stage, text)));
    fill(stage, 'The sale is over.');
  } catch (error) {
    fill(stage, 'The sale has stopped.');
    fill(verdict, h('p', 'problem', messageOf(error)));
  } finally {
    clearInterval(painter);
    paint(tally);
    verdict.scrollIntoView({ block: 'nearest' });
  }
}

/**
 * @param {Tally} tally
 * @param {import('demo-types').AuditQuery['audit']} findings
 */
function judge({ orders, stock, contradicted }, findings) {
  /**
   * @param {boolean} holds
   * @param {string} text
   */
  const check = (holds, text) => h('li', holds ? 'holds' : 'broken', text);
  const holding = findings.filter(finding => !finding.breaches).length;
  const checks = [
    check(orders.size === UNITS && stock === 0, `${orders.size} orders for ${UNITS} tickets, and ${stock} left`),
    check(!contradicted, `${BUYERS - contradicted} of ${BUYERS} buyers got the same answer to every copy`),
    check(holding === findings.length, `${holding} of ${findings.length} invariants hold in the database`),
  ];
  const passed = checks.every(item => item.className === 'holds');
  fill(verdict,
    h('h2', passed ? '' : 'problem', passed ? 'Audit passed: nothing was sold twice.' : 'Audit failed.'),
    h('ul', '', ...checks),
    h('details', { open: !passed }, h('summary', '', 'What the audit recomputed'),
      h('ul', '', ...findings.map(({ invariant, breaches }) => check(!breaches, breaches ? `${invariant}: ${breaches} found` : invariant)))));
}

paint(new Tally());
fill(find('main'), h('div', 'rush',
  h('section', 'stack',
    h('p', 'eyebrow', 'Flash sale'),
    h('h1', '', `${BUYERS} buyers. ${UNITS} tickets.`),
    h('p', 'muted', `Every buyer sends the same order ${COPIES} times at once, as a double click or a bad connection would. `,
      'One copy decides. The others must get its answer, replayed.'),
    h('form', { className: 'inline', onsubmit: act(start) }, field('Staff token', token), h('button', 'button', 'Start the sale')),
    h('p', 'muted small', 'The server printed a token at its first start, and ', h('code', '', 'oncecart staff-key'), ' makes another. ',
      'The pace here is the browser’s: ', h('code', '', 'make bench'), ' measures the server’s.'),
    verdict),
  h('section', 'panel stack',
    h('dl', 'figures', ...COUNTS.map(([label], i) => h('div', '', h('dt', '', label), figures[i]))),
    h('div', { className: 'crowd', ariaHidden: 'true' }, ...dots),
    h('div', 'spread small', stage, h('p', 'legend', h('i', 'ordered'), 'ordered', h('i', 'refused'), 'sold out')))));
