// Runs bin/oncecart on throwaway private databases, for the tests that need a live server.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const binary = fileURLToPath(new URL('../bin/oncecart', import.meta.url));

export async function startServer(...flags) {
  const dir = mkdtempSync(join(tmpdir(), 'oncecart-test-'));
  chmodSync(dir, 0o711); // as root, PostgreSQL runs under another account
  const staffToken = randomUUID();
  const child = spawn(binary, ['serve', ...flags], {
    env: { PATH: process.env.PATH, ONCECART_DATA_DIR: dir, ONCECART_ADDR: '127.0.0.1:0', ONCECART_ADMIN_TOKEN: staffToken },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit').finally(() => rmSync(dir, { recursive: true, force: true }));

  const url = await new Promise((resolve, reject) => {
    let printed = '';
    child.stdout.on('data', text => {
      const [found] = (printed += text).match(/http:\/\/\S+\/graphql(?=\n)/) ?? [];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error('The server did not start.')), reject);
  });

  return {
    url,
    staffToken,
    /** Returns an operation's data, and throws its errors. */
    async send(query, variables, token) {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await response.json();
      if (errors) throw new Error(JSON.stringify(errors));
      return data;
    },
    stop() {
      child.kill();
      return exited;
    },
  };
}
