import { CombinedGraphQLErrors, ServerError } from '@apollo/client';

const MAX_TRIES = 8;

type Payload = { userErrors?: { code: string; message: string; retryable: boolean; retryAfterMs?: number | null }[] };

/** Not a refusal: the write may have happened. Keep its input, key and all, and send it again later. */
export class NoFinalAnswer extends Error {}

/** Repeats one request until it succeeds or is refused for good. Its one field has the alias `result`. */
export async function untilFinal<Result extends object>(send: () => Promise<{ data?: { result?: Result | null } }>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    let cause: unknown;
    let waitMs = Math.random() * 200 * 2 ** tries;
    const answer = await send().catch(error => {
      if (!transient(error)) throw error;
      cause = error;
      if (CombinedGraphQLErrors.is(error)) waitMs += Number(error.errors[0].extensions?.retryAfterMs ?? 0);
    });
    if (answer) {
      const result = answer.data?.result;
      if (!result) throw new Error('Not found.');
      const [refusal] = (result as Payload).userErrors ?? [];
      if (!refusal) return result;
      cause = new Error(`${refusal.code}: ${refusal.message}`);
      if (!refusal.retryable) throw cause;
      waitMs += refusal.retryAfterMs ?? 0;
    }
    if (tries === MAX_TRIES) throw new NoFinalAnswer('No final answer.', { cause });
    await new Promise(resolve => setTimeout(resolve, waitMs));
  }
}

/** True of a timeout, a lost connection, a 429 or 5xx, a fault on the server, and an error that says it is retryable. */
function transient(error: unknown) {
  // Apollo reads the body of a 429 or 503 from Oncecart itself, so those arrive as GraphQL errors.
  if (CombinedGraphQLErrors.is(error)) return error.errors.some(({ extensions }) => extensions?.retryable || extensions?.code === 'INTERNAL');
  if (ServerError.is(error)) return error.statusCode === 429 || error.statusCode >= 500;
  return true;
}
