// @ts-check

/**
 * Its time in microseconds, its lane, its kind and its text. Then an arrival or a new owner has the step
 * that caused it, and a sending has the step that asked for it. Last, a sending has its channel and its
 * bytes, and a change or a new owner has its field and the text of its value.
 * @typedef {[number, number, string, number, (number | null)?, number?, number?]} Step
 */

/**
 * @type {{ title: string, story: string, allowance: number, end: number, players: string[], texts: string[],
 *   fields: [string, string, boolean, string][], channels: [string, string | null][], steps: Step[] }}
 */
const run = JSON.parse(element("run").textContent ?? "");
const { steps, players } = run;
const SECOND = 1e6;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * How many items from the start pass a test that all the rest fail.
 * @template T @param {T[]} items @param {(item: T) => boolean} passes
 */
function bisect(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The positions of each lane's steps, and of those that change its presence. */
const lanes = players.map(() => ({ steps: /** @type {number[]} */ ([]), presence: /** @type {number[]} */ ([]) }));
/** For each field and each lane, the positions of its changes. @type {number[][][]} */
const changes = run.fields.map(() => []);
/** The longest time from any step back to the one that it is joined to. */
let longestLink = 0;

steps.forEach(([time, lane, kind, , link, field], position) => {
  lanes[lane].steps.push(position);
  if (["loading", "awake", "asleep", "gone"].includes(kind)) lanes[lane].presence.push(position);
  if (kind === "change" || kind === "owner") (changes[field ?? 0][lane] ??= []).push(position);
  if (link != null) longestLink = Math.max(longestLink, time - steps[link][0]);
});

/** The last of some steps that is no later than one. @param {number[] | undefined} positions @param {number} position */
function latest(positions, position) {
  const count = bisect(positions ?? [], (own) => own <= position);
  return positions && count > 0 ? steps[positions[count - 1]] : undefined;
}

/** @param {number} time */
const seconds = (time) => (time / SECOND).toFixed(3);
/** @param {Step} step */
const describe = ([, lane, , text]) => `${players[lane]} ${run.texts[text]}`;
/** @param {Step} step */
const isSending = ([, , kind]) => kind === "event" || kind === "snapshot";

/** The selected step, and the stretch of time that is shown. */
const view = { position: 0, start: 0, span: Math.max(run.end, 1) };
