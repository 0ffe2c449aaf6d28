// A bad network, between a client and the server.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';

const BUSY = { message: 'Busy.', code: 'BUSY', retryable: true, retryAfterMs: 1 };
/** Longer than the examples' own wait after a second try. */
export const SHED_FOR_MS = 1000;

/** What can happen to an answer after the server has done the work. */
export const mishaps = {
  drop: response => response.destroy(),
  badGateway: response => response.writeHead(502).end('Bad gateway'),
  shed: response => reply(response, 503, { errors: [{ message: BUSY.message, extensions: { ...BUSY, retryAfterMs: SHED_FOR_MS } }] }),
  fault: response => reply(response, 200, { errors: [{ message: 'Something went wrong.', extensions: { code: 'INTERNAL' } }] }),
  retryable(response, answer) {
    Object.assign(Object.values(answer.data)[0], { order: null, userErrors: [{ __typename: 'UserError', ...BUSY }] });
    reply(response, 200, answer);
  },
};

function reply(response, status, answer) {
  response.writeHead(status, { 'Content-Type': 'application/graphql-response+json' }).end(JSON.stringify(answer));
}

/**
 * Passes every request on. `plan(operationName)` lists what befalls that operation's first answers, and
 * `seen` collects each request's name, variables and time. Websockets pass untouched.
 */
export async function startProxy(t, target, plan) {
  const seen = [];
  const proxy = createServer(async (request, response) => {
    const body = await text(request);
    const { operationName, variables } = JSON.parse(body);
    const mishap = plan(operationName)[seen.filter(earlier => earlier.operationName === operationName).length];
    seen.push({ operationName, variables, at: performance.now() });
    const headers = { 'Content-Type': 'application/json', Authorization: request.headers.authorization ?? '' };
    const answer = await (await fetch(target, { method: 'POST', headers, body })).json();
    if (mishap) mishap(response, answer);
    else reply(response, 200, answer);
  });
  proxy.on('upgrade', (request, socket) => {
    const upstream = connect(new URL(target).port, '127.0.0.1');
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.on('error', () => upstream.destroy()).pipe(upstream).on('error', () => socket.destroy()).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}/graphql`, seen };
}
