// Headless Chromium, with pages that fail their test on a script error, a breach of policy or a request to elsewhere.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function startBrowser() {
  const onPath = NAMES.flatMap(name => process.env.PATH.split(delimiter).map(dir => join(dir, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, 'Install Chromium, or set CHROMIUM to the path of a Chromium or Chrome.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] });
}

/** A visitor with storage of their own. Requests may go to the URLs that begin with one of `allowed`. */
export async function newVisitor(t, browser, allowed, options) {
  const visitor = await browser.newContext({ baseURL: allowed[0], locale: 'en-US', viewport: { width: 1200, height: 760 }, ...options });
  const problems = [];
  visitor.on('weberror', failure => problems.push(failure.error().stack));
  visitor.on('console', message => /Content Security Policy|Trusted ?(Type|HTML|Script)|integrity/i.test(message.text()) && problems.push(message.text()));
  visitor.on('request', request => allowed.some(prefix => request.url().startsWith(prefix)) || problems.push(`Requested ${request.url()}`));
  t.after(async () => {
    await visitor.close();
    assert.deepEqual(problems, []);
  });
  return visitor;
}

/** Checks that the page needs no sideways scrolling. With SCREENSHOTS set to a directory, saves a picture there. */
export async function look(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth), `${name} is too wide`);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
