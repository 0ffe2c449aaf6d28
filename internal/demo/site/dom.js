// Builds the pages from nodes. Strings only ever become text.
import { present } from './api.js';

/** @import { PriceFragment as Money } from 'demo-types' */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or only the class.
 * @param {...Child} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? properties && { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap(child => child || []));
}

/** @param {string} selector */
export const find = selector => present(document.querySelector(selector));

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h('label', 'field', h('span', '', label), control);

/**
 * The amount stays a string, which Intl formats exactly, and keeps the shop's decimals.
 * @param {Money} price
 */
export function money({ amount, currencyCode }) {
  const minimumFractionDigits = amount.split('.')[1]?.length ?? 0;
  return new Intl.NumberFormat(undefined, { style: 'currency', currency: currencyCode, minimumFractionDigits })
    .format(/** @type {`${number}`} */ (amount));
}

/** @param {string} instant */
export const time = instant => new Date(instant).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {unknown} error */
export const messageOf = error => (error instanceof Error ? error.message : String(error));

let toastTimer = 0;

/** @param {...Child} message None takes the last one away. */
export function toast(...message) {
  fill(find('#toast'), ...message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(find('#toast')), 5000);
}

/**
 * Makes an event handler of an action. It ignores a second press while the first is under way, and shows a failure.
 * @param {() => Promise<unknown>} action
 */
export function act(action) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (control.ariaBusy) return;
    control.ariaBusy = 'true';
    toast();
    await action().catch(error => toast(messageOf(error)));
    control.ariaBusy = null;
  };
}

/**
 * A page with nothing to show.
 * @param {string} title
 * @param {string} [detail]
 */
export const blank = (title, detail) =>
  h('section', 'blank', h('h1', '', title), detail && h('p', 'muted', detail), h('a', { className: 'button', href: '#/' }, 'Browse the shop'));
