
/**
 * An element with these children. A string among them is always text.
 * @param {string} tag @param {string} className @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @param {string} tag @param {string[]} cells */
const row = (tag, ...cells) => make("tr", "", ...cells.map((cell) => make(tag, "", cell)));

function showSteps() {
  const SHOWN = 16, first = Math.max(Math.min(view.position - SHOWN / 2, steps.length - SHOWN), 0);
  element("steps").replaceChildren(...steps.slice(first, first + SHOWN).map((step, index) => {
    const item = make("li", step[2], make("time", "", seconds(step[0])), describe(step));
    if (first + index === view.position) item.setAttribute("aria-current", "step");
    item.onclick = () => select(first + index);
    return item;
  }));
  const step = steps[view.position], link = steps[step[4] ?? -1];
  const gap = link ? `${((step[0] - link[0]) / 1000).toFixed(0)} ms` : "";
  const more = isSending(step) ? `, in ${step[6]} bytes${link ? `, after ${gap} in the queue` : ""}` : link ? `, ${gap} after it left ${players[link[1]]}` : "";
  element("selected").textContent = `${seconds(step[0])} s, step ${view.position + 1} of ${steps.length}: ${describe(step)}${more}`;
}

function showState() {
  const MOST_ROWS = 200, MOST_NAMES = 6;
  const present = lanes.flatMap(({ presence }, lane) => (["awake", "asleep"].includes(latest(presence, view.position)?.[2] ?? "") ? [lane] : []));
  const rows = run.fields.map(([object, name, isSynced, initial], field) => {
    /** @type {Map<string, string[]>} */
    const holders = new Map();
    for (const lane of present) {
      const change = latest(changes[field][lane], view.position), value = change ? run.texts[change[6] ?? 0] : initial;
      holders.set(value, holders.get(value) ?? []);
      holders.get(value)?.push(players[lane]);
    }
    return { object, name, isSynced, holders, rank: (holders.size > 1 ? 0 : 2) + (isSynced ? 0 : 1) };
  });
  rows.sort((a, b) => a.rank - b.rank);
  element("state").replaceChildren(...rows.slice(0, MOST_ROWS).map(({ object, name, isSynced, holders }) => {
    const values = [...holders].slice(0, 12).map(([value, names]) => {
      const who = names.length > MOST_NAMES ? `${names.slice(0, MOST_NAMES).join(", ")} and ${names.length - MOST_NAMES} more` : names.join(", ");
      return make("div", "", value, " ", make("small", "", holders.size > 1 ? who : "everyone"));
    });
    const label = make("td", "", holders.size > 1 ? "≠ " : "", name, " ", make("small", "", object + (isSynced ? ", synced" : "")));
    return make("tr", holders.size > 1 ? "differs" : "", label, make("td", "", ...values));
  }), rows.length > MOST_ROWS ? row("th", `and ${rows.length - MOST_ROWS} more fields`) : "");
}

/** The bytes that the selected step's player sends in each second, and what they go on. */
function showTraffic() {
  const [time, lane] = steps[view.position], length = Math.floor(run.end / SECOND) + 1;
  /** @type {Map<number, number>} */
  const bySecond = new Map();
  /** @type {Map<number, { count: number, bytes: number, second: number, inSecond: number, peak: number }>} */
  const byChannel = new Map();
  for (const [sent, , , , , channel = 0, bytes = 0] of lanes[lane].steps.map((position) => steps[position]).filter(isSending)) {
    const second = Math.floor(sent / SECOND), sum = byChannel.get(channel) ?? { count: 0, bytes: 0, second, inSecond: 0, peak: 0 };
    const inSecond = (sum.second === second ? sum.inSecond : 0) + bytes;
    byChannel.set(channel, { count: sum.count + 1, bytes: sum.bytes + bytes, second, inSecond, peak: Math.max(sum.peak, inSecond) });
    bySecond.set(second, (bySecond.get(second) ?? 0) + bytes);
  }
  const peak = [...bySecond.values()].reduce((a, b) => Math.max(a, b), 0);
  element("traffic-title").textContent = `${players[lane]} sends at most ${peak} bytes a second, of ${run.allowance} allowed`;

  const canvas = /** @type {HTMLCanvasElement} */ (element("rate")), HEIGHT = 96, pen = penFor(canvas, HEIGHT), width = canvas.clientWidth;
  /** @param {number} bytes */
  const tall = (bytes) => (bytes / Math.max(peak, run.allowance)) * (HEIGHT - 18);
  for (const [second, bytes] of bySecond) {
    pen.fillStyle = colour(bytes > run.allowance ? "fault" : "snapshot");
    pen.fillRect((second / length) * width, HEIGHT, Math.max(width / length - 1, 1), -Math.max(tall(bytes), 2));
  }
  pen.fillStyle = colour("faint");
  pen.fillRect(0, HEIGHT - tall(run.allowance), width, 1);
  pen.fillText("allowance", 0, HEIGHT - tall(run.allowance) - 8);
  pen.fillRect((time / SECOND / length) * width, 18, 1, HEIGHT);

  const rows = [...byChannel].sort(([, a], [, b]) => b.bytes - a.bytes).slice(0, 100).map(([channel, { count, bytes, peak }]) => {
    const [object, method] = run.channels[channel];
    return row("td", `${object}: ${method ?? "snapshots"}`, `${count}`, (bytes / length).toFixed(1), `${peak}`);
  });
  element("traffic").replaceChildren(row("th", "Object and method", "Sent", "Mean B/s", "Peak B/s"), ...rows);
}

/** Selects a step, if there is such a one, and brings it into view. @param {number | null | undefined} position */
function select(position) {
  if (position == null || !steps[position]) return;
  const [time, lane] = steps[(view.position = position)];
  if (time < view.start || time > view.start + view.span) view.start = time - view.span / 2;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, AXIS + LANE * (lane + 1) - scroller.clientHeight), LANE * lane);
  [drawTimeline, showSteps, showState, showTraffic].forEach((show) => show());
}

/** The step of a lane that is nearest to a time. @param {number} lane @param {number} time */
function nearest(lane, time) {
  const own = lanes[lane]?.steps ?? [], after = bisect(own, (position) => steps[position][0] < time);
  return own.slice(Math.max(after - 1, 0), after + 1).sort((a, b) => Math.abs(steps[a][0] - time) - Math.abs(steps[b][0] - time))[0];
}

/** @param {Step} step */
const isDeed = ([, , kind]) => ["action", "claim", "asleep", "gone", "fault"].includes(kind);

addEventListener("keydown", (event) => {
  const isInTable = event.target instanceof Element && event.target.matches(".scroll");
  if (event.ctrlKey || event.metaKey || event.altKey || isInTable || steps.length === 0) return;
  const { position } = view, [time, lane, , , link] = steps[position], own = lanes[lane].steps;
  /** @param {number} by */
  const step = (by) => (event.shiftKey ? own[bisect(own, (other) => other < position) + by] : position + by);
  const nextDeed = () => steps.findIndex((other, index) => index > position && isDeed(other));
  /** @type {Record<string, () => number | null | void>} */
  const keys = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => nearest(lane - 1, time),
    ArrowDown: () => nearest(lane + 1, time),
    PageUp: () => Math.max(position - 100, 0),
    PageDown: () => Math.min(position + 100, steps.length - 1),
    Home: () => 0,
    End: () => steps.length - 1,
    a: () => (nextDeed() < 0 ? steps.findIndex(isDeed) : nextDeed()),
    c: () => link,
    "+": () => zoom(0.5, time),
    "=": () => zoom(0.5, time),
    "-": () => zoom(2, time),
    0: () => void Object.assign(view, { start: 0, span: Math.max(run.end, 1) }),
  };
  const act = keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!act) return;
  event.preventDefault();
  select(act() ?? position);
});

let hasDragged = false;
timeline.onpointerdown = () => (hasDragged = false);
timeline.onpointermove = (event) => {
  if (event.buttons !== 1 || event.movementX === 0) return;
  hasDragged = true;
  view.start -= (event.movementX / (timeline.clientWidth - LABELS)) * view.span;
  drawTimeline();
};
timeline.onclick = (event) => hasDragged || select(nearest(Math.floor((event.offsetY + scroller.scrollTop - AXIS) / LANE), timeAt(event)));
timeline.onwheel = (event) => {
  if (!event.ctrlKey && scroller.scrollHeight > scroller.clientHeight) return;
  event.preventDefault();
  zoom(event.deltaY > 0 ? 1.25 : 0.8, timeAt(event));
  drawTimeline();
};
scroller.onscroll = drawTimeline;
addEventListener("resize", () => select(view.position));

document.title = element("title").textContent = run.title;
element("story").hidden = run.story === "";
element("story").lastElementChild?.append(run.story);

// A story is about what follows its first deed, so the page opens there.
const opening = run.story === "" ? -1 : steps.findIndex((step) => isDeed(step) || step[2] === "asked");
if (opening >= 0) {
  const [from, to] = [steps[opening][0], steps[steps.length - 1][0]], margin = Math.max((to - from) * 0.08, 20000);
  Object.assign(view, { start: from - margin, span: to - from + 2 * margin });
}
const firstFault = steps.findIndex((step) => step[2] === "fault");
select(firstFault >= 0 ? firstFault : opening >= 0 ? steps.length - 1 : 0);
