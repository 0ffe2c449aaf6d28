// The demo shop and its flash sale in a browser, under the default rate limits.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, test } from 'node:test';
import { look, newVisitor, startBrowser } from './browser.js';
import { startServer } from './server.js';

const [server, browser] = await Promise.all([startServer('--demo'), startBrowser()]);
after(() => Promise.all([server.stop(), browser.close()]));

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

async function visit(t, path, options) {
  const page = await (await newVisitor(t, browser, [new URL(server.url).origin], options)).newPage();
  await page.goto(path);
  return page;
}

const press = (page, name) => page.getByRole('button', { name }).click();
const see = (page, text) => page.getByText(text, { exact: true }).first().waitFor();
const total = (page, amount) => page.locator('.totals > :last-child', { hasText: amount }).waitFor();

async function toCheckout(page) {
  await press(page, 'Add to cart');
  await page.getByRole('link', { name: 'View your cart' }).click();
  await press(page, 'Check out');
}

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  test(`on a ${device}, a visitor goes from a search to a paid order`, async t => {
    const page = await visit(t, '/', options);
    await page.locator('.card').nth(11).waitFor();
    await look(page, `${device}-catalogue`);
    await press(page, 'Show more');
    await page.locator('.card').nth(22).waitFor();
    await page.getByLabel('Search').fill('house blend');
    await page.locator('.card').nth(1).waitFor({ state: 'detached' });
    await page.getByRole('link', { name: 'House Blend Coffee' }).click();
    await page.getByLabel('1 kg / Filter').check();
    await look(page, `${device}-product`);
    await press(page, 'Add to cart');
    await page.getByRole('link', { name: 'View your cart' }).click();

    await press(page, 'One more');
    await total(page, '$80.00');
    await page.getByLabel('Coupon').fill('no-such-code');
    await press(page, 'Apply');
    await page.locator('#toast', { hasText: /coupon/i }).waitFor();
    await page.getByLabel('Coupon').fill('welcome10');
    await press(page, 'Apply');
    await total(page, '$72.00');
    await look(page, `${device}-cart`);

    await press(page, 'Check out');
    await total(page, '$77.00');
    await page.getByLabel('Express').check();
    await total(page, '$84.00');
    await see(page, '$14.00'); // the tax in it
    await look(page, `${device}-checkout`);
    await press(page, 'Place order');
    await see(page, 'Awaiting payment');
    await press(page, 'Pay $84.00');
    await see(page, 'Confirmed');
    await look(page, `${device}-order`);
    await page.getByRole('link', { name: 'Orders' }).click();
    await page.getByRole('link', { name: /Order .*\$84\.00.*Confirmed/ }).waitFor();
    assert.equal(await page.locator('#cart-count').textContent(), '0');
  });
}

test('an order is live in a second tab, and a stale remark overwrites nothing', async t => {
  const first = await visit(t, '/#/product/enamel-mug');
  await toCheckout(first);
  await press(first, 'Place order');
  await first.getByLabel('Remark').fill('Ring twice');
  const second = await first.context().newPage();
  await second.goto(first.url());
  await second.getByLabel('Remark').fill('Leave it by the door');
  await press(second, 'Save remark');
  await see(second, 'Remark saved.');

  await press(first, 'Save remark');
  await first.getByText('changed the remark to “Leave it by the door”').waitFor();
  await press(first, 'Save remark');
  await second.waitForFunction(() => document.querySelector('textarea').value === 'Ring twice');

  await press(first, 'Cancel order');
  await second.locator('.pill', { hasText: 'Cancelled' }).waitFor();
});

test('an order whose answer is lost is sent again with its key', async t => {
  const page = await visit(t, '/#/product/cedar-pencils');
  await toCheckout(page);
  const answers = [];
  await page.route('/graphql', async route => {
    if (!route.request().postData().includes('placeOrder')) return route.continue();
    const response = await route.fetch();
    return answers.push((await response.json()).data.result) === 1 ? route.abort() : route.fulfill({ response });
  });

  await press(page, 'Place order');

  await see(page, 'Awaiting payment');
  assert.deepEqual(answers[1], { ...answers[0], replayed: true });
});

test('markup in a product is shown as text', async t => {
  const markup = '<b>bold</b> & <img src=x>';
  await server.send('mutation($input: CreateProductInput!) { createProduct(input: $input) { replayed } }', {
    input: { clientMutationId: randomUUID(), handle: 'markup', title: markup, vendor: markup, description: markup, variants: [{ price: '1' }] },
  }, server.staffToken);
  const page = await visit(t, '/#/product/markup');

  await page.getByRole('heading', { name: markup }).waitFor();
  assert.equal(await page.getByText(markup, { exact: true }).count(), 3);
  await toCheckout(page);
  await see(page, markup);
  assert.equal(await page.locator('main b, main img').count(), 0);
});

test('a session from an earlier shop is replaced', async t => {
  const page = await visit(t, '/');
  await page.evaluate(() => localStorage.setItem('oncecart.token', 'stale'));
  await page.goto('/#/product/enamel-mug');
  await toCheckout(page);
  await total(page, '$19.00');
});

test('the flash sale needs a staff token', async t => {
  const page = await visit(t, '/rush', { ...PHONE, colorScheme: 'dark' });
  await page.getByLabel('Staff token').fill('not-the-token');
  await press(page, 'Start the sale');
  await page.locator('.problem', { hasText: /token/ }).waitFor();
  await look(page, 'phone-rush');
});

test('500 buyers with three copies each get exactly 50 tickets', async t => {
  const page = await visit(t, `/rush#token=${server.staffToken}`);
  let stockUpdates = 0;
  page.on('websocket', socket => socket.on('framereceived', frame => (stockUpdates += frame.payload.includes('stockChanged'))));
  await press(page, 'Start the sale');
  assert.doesNotMatch(page.url(), /token/);

  await page.locator('.verdict h2, .problem').first().waitFor({ timeout: 120_000 });

  await see(page, 'Audit passed: nothing was sold twice.');
  assert.deepEqual(await page.locator('.figures div').allTextContents(), ['In stock0', 'Requests1,500', 'Orders50', 'Refusals450', 'Replays1,000']);
  assert.ok(stockUpdates >= 2);
  await look(page, 'desktop-rush');
  assert.deepEqual((await server.send('{ products(search: "ticket") { nodes { id } } }')).products.nodes, []);
});
