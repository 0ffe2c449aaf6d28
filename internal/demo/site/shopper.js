// The visitor's guest session and cart. The server remembers the cart, so the token is all that is stored here.
import { accepted, ApiError, present, send } from './api.js';
import { find } from './dom.js';
import { READ_CART, START_SESSION } from './operations.js';

/** @import { CartViewFragment as Cart } from 'demo-types' */

const TOKEN = 'oncecart.token';

export const hasSession = () => localStorage.getItem(TOKEN) !== null;

export async function newGuest() {
  const { result } = await send(START_SESSION, {});
  return present(accepted(present(result)).token);
}

/** Starts a session at first need, so that browsing writes nothing. */
export async function session() {
  const token = localStorage.getItem(TOKEN) ?? (await newGuest());
  localStorage.setItem(TOKEN, token);
  return token;
}

/** Forgets a session that has expired, or that belongs to an earlier shop at this address. */
export async function readCart() {
  try {
    return counted(hasSession() ? (await send(READ_CART, {}, await session())).viewer?.cart : null);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'UNAUTHENTICATED')) throw error;
    localStorage.removeItem(TOKEN);
    return counted(null);
  }
}

/**
 * Shows a cart's units in the header.
 * @template {Cart | null | undefined} C
 * @param {C} cart
 */
export function counted(cart) {
  find('#cart-count').textContent = String(cart?.totalQuantity ?? 0);
  return cart;
}
