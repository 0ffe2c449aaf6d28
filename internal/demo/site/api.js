// A GraphQL client, and the one rule: a key is made once for each action, and kept until the answer is final.

/**
 * An operation's text, with the types that GraphQL Code Generator derives from it.
 * @template Data, Variables
 * @typedef {string & { types?: [Data, Variables] }} Operation
 */
/** @typedef {{ userErrors: { message: string, retryable: boolean, retryAfterMs?: number | null }[] }} Payload */

const MAX_TRIES = 6;
const TIMEOUT_MS = 15_000;

/** A top-level error. It does not end an action: after INTERNAL, the write may have happened. */
export class ApiError extends Error {
  /** @param {{ message: string, extensions?: { code?: string } }} error */
  constructor({ message, extensions }) {
    super(message);
    this.code = extensions?.code;
  }
}

/** crypto.randomUUID would need HTTPS, which a phone that opens the demo over the local network lacks. */
export const newKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), byte => byte.toString(16).padStart(2, '0')).join('');

/** @param {number} tries */
const backoffMs = tries => Math.min(250 * 2 ** tries, 8000) * (0.5 + Math.random() / 2);

/**
 * Sends the same request until its answer is final.
 * @template Data, Variables
 * @param {Operation<Data, Variables>} query
 * @param {Variables} variables
 * @param {string | null} [token]
 * @returns {Promise<Data>}
 */
export async function send(query, variables, token) {
  const headers = new Headers({ 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) });
  const body = JSON.stringify({ query, variables });
  let reason = 'The shop did not answer. It is safe to try again.';
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const response = await fetch('/graphql', { method: 'POST', headers, body, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
    const answer = response && response.status !== 429 && response.status < 500 ? await response.json().catch(() => null) : null;
    let waitMs = 1000 * Number(response?.headers.get('Retry-After') ?? 0);
    if (answer?.errors) throw new ApiError(answer.errors[0]);
    if (answer) {
      const payloads = /** @type {(Partial<Payload> | null)[]} */ (Object.values(answer.data));
      const setback = payloads.flatMap(payload => payload?.userErrors ?? []).find(error => error.retryable);
      if (!setback) return answer.data;
      reason = setback.message;
      waitMs = setback.retryAfterMs ?? 0;
    }
    await new Promise(resolve => setTimeout(resolve, Math.max(waitMs, backoffMs(tries))));
  }
  throw new Error(reason);
}

/**
 * Does a mutation once. If it fails with no final answer its key stays in the tab's storage, so pressing the
 * button again, even after a reload, repeats the request rather than making a second one.
 * @template Result, Input
 * @param {Operation<{ result?: Result | null }, { input: Input }>} mutation
 * @param {Omit<Input, 'clientMutationId'>} input
 * @param {string} token
 */
export async function mutate(mutation, input, token) {
  const action = JSON.stringify([mutation, input]);
  const clientMutationId = sessionStorage.getItem(action) ?? newKey();
  sessionStorage.setItem(action, clientMutationId);
  const { result } = await send(mutation, { input: /** @type {Input} */ ({ ...input, clientMutationId }) }, token);
  sessionStorage.removeItem(action);
  return present(result);
}

/**
 * Throws a payload's refusal.
 * @template {Payload} P
 * @param {P} payload
 */
export function accepted(payload) {
  if (payload.userErrors.length) throw new Error(payload.userErrors.map(error => error.message).join(' '));
  return payload;
}

/**
 * For a field that is null only beside an error.
 * @template T
 * @param {T} value
 */
export function present(value) {
  if (value === null || value === undefined) throw new Error('The shop has no such thing.');
  return value;
}

/**
 * Follows a subscription over graphql-transport-ws until the signal. Each new connection starts with the
 * current state, so nothing is missed across a reconnect.
 * @template Data, Variables
 * @param {Operation<Data, Variables>} query
 * @param {Variables} variables
 * @param {{ token?: string, signal: AbortSignal, next: (data: Data) => void }} options
 */
export function subscribe(query, variables, { token, signal, next }) {
  let tries = 0;
  function connect() {
    if (signal.aborted) return;
    const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
    const say = (/** @type {object} */ message) => socket.send(JSON.stringify(message));
    const close = () => socket.close();
    signal.addEventListener('abort', close);
    socket.onopen = () => say({ type: 'connection_init', payload: token ? { Authorization: `Bearer ${token}` } : {} });
    socket.onmessage = event => {
      const { type, payload } = JSON.parse(event.data);
      if (type === 'connection_ack') say({ type: 'subscribe', id: '1', payload: { query, variables } });
      if (type === 'ping') say({ type: 'pong' });
      if (type === 'error' || type === 'complete') close();
      if (type === 'next' && payload.data) {
        tries = 0;
        next(payload.data);
      }
    };
    socket.onclose = () => {
      signal.removeEventListener('abort', close);
      if (tries < 5 * MAX_TRIES) setTimeout(connect, backoffMs(tries++));
    };
  }
  connect();
}
