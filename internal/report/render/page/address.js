// The address holds what the page shows, so every state can be linked to, reloaded and gone back to.

/**
 * @typedef {object} Address
 * @property {string} [view] review or variants, or nothing for the results
 * @property {string} [queue]
 * @property {string} [n] a place in the queue, from 1
 * @property {string} [q] the search
 * @property {string} [show]
 * @property {string} [group]
 * @property {string} [suite]
 * @property {string} [in] the suite of the case
 * @property {string} [case]
 * @property {string} [at] a place in the case, such as m12, or t2 for its second trial
 */

/** @type {(hash?: string) => Address} */
export const addressOf = (hash = location.hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

/** @param {Address} address */
export const hrefOf = (address) => "#" + new URLSearchParams(Object.entries(address).filter(([, value]) => value));

/**
 * Brings the address up to date with what the page now shows.
 * @param {Address} address
 * @param {boolean} isStep whether Back should undo it
 */
export function setAddress(address, isStep = false) {
  history[isStep ? "pushState" : "replaceState"](history.state, "", hrefOf(address));
}
