import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { look, newVisitor, startBrowser } from './browser.js';
import { startServer } from './server.js';

const CDN = 'https://cdn.jsdelivr.net/npm/';
const run = promisify(execFile);

const [server, browser] = await Promise.all([startServer('--demo'), startBrowser()]);
after(() => Promise.all([server.stop(), browser.close()]));

/**
 * Answers for the CDN from the same npm package, which the page checks by its hash. Unpacking the package alone
 * spares installing GraphiQL's dependencies, which its bundle holds already.
 */
async function fromNpm(route) {
  const [spec, ...file] = route.request().url().slice(CDN.length).split('/');
  const cwd = join(import.meta.dirname, 'node_modules/.cache/cdn', spec);
  const path = join(cwd, 'package', ...file);
  if (!existsSync(path)) {
    const archive = join(cwd, file.at(-1) + '.download');
    mkdirSync(archive, { recursive: true });
    const { stdout } = await run('npm', ['pack', '--silent', '--prefer-offline', spec], { cwd: archive });
    await run('tar', ['-xzf', join(archive, stdout.trim()), ['package', ...file].join('/')], { cwd });
  }
  await route.fulfill({ path, headers: { 'Access-Control-Allow-Origin': '*' } });
}

async function open(t, cdn) {
  const page = await (await newVisitor(t, browser, [new URL(server.url).origin, CDN])).newPage();
  await page.route(`${CDN}**`, cdn);
  await page.goto('/playground', { timeout: 120_000 });
  return page;
}

async function result(page, hasText) {
  const shown = page.locator('.result-window');
  await shown.filter({ hasText }).waitFor().catch(async () => assert.fail(`Expected ${hasText} in ${await shown.textContent()}`));
}

test('the tour places an order, replays it, edits it and cancels it', async t => {
  const page = await open(t, fromNpm);
  async function play(tab, expected) {
    await page.getByRole('button', { name: tab, exact: true }).click();
    await page.locator('.graphiql-query-editor', { hasText: new RegExp(`(query|mutation) ${tab}`) }).waitFor();
    await page.locator('.graphiql-execute-button').click();
    await result(page, expected);
  }

  await play('Products', '"handle"');
  await play('PlaceOrder', 'AWAITING_PAYMENT');
  await play('PlaceOrder', '"replayed": true');
  await look(page, 'playground');
  await play('UpdateRemark', '"version": 2');
  await play('CancelOrder', 'CANCELLED');
});

test('a subscription shows each change', async t => {
  const { product } = await server.send('{ product(handle: "paper-filters") { variants { nodes { id } } } }');
  const [{ id }] = product.variants.nodes;
  const page = await open(t, fromNpm);
  await page.locator('.graphiql-query-editor .CodeMirror').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(`subscription { stockChanged(variantId: "${id}") { quantityAvailable } }`);
  await page.locator('.graphiql-execute-button').click();
  await result(page, '"quantityAvailable": 900');

  await server.send(`mutation { adjustStock(input: {clientMutationId: "one-more-box", variantId: "${id}", delta: 1}) { replayed } }`, {}, server.staffToken);

  await result(page, '"quantityAvailable": 901');
});

test('without the CDN the page says so, and its curl example works', async t => {
  const page = await open(t, route => route.abort());

  await page.getByRole('heading', { name: 'could not be loaded' }).waitFor();
  await look(page, 'playground-offline');
  const [, url, header, body] = (await page.locator('pre').textContent()).match(/^curl (\S+) -H '(.+)' -d '(.+)'$/);
  assert.equal(url, server.url);
  const response = await fetch(url, { method: 'POST', headers: [header.split(': ')], body });
  assert.ok((await response.json()).data.products.nodes.length);
});
