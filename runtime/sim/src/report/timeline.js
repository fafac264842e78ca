
const LABELS = 92, AXIS = 22;
const LANE = players.length <= 6 ? 54 : players.length <= 16 ? 28 : 16;
/** With more steps in view than this, only the selected one has its arrows. */
const MOST_ARROWS = 4000;

const scroller = element("lanes");
const timeline = /** @type {HTMLCanvasElement} */ (element("timeline"));
scroller.style.height = element("extent").style.height = `${AXIS + LANE * players.length}px`;

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Clears a canvas, and sizes it for the screen. @param {HTMLCanvasElement} canvas @param {number} height */
function penFor(canvas, height) {
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, height * devicePixelRatio];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  [pen.font, pen.textBaseline] = ["12px system-ui, sans-serif", "middle"];
  return pen;
}

function drawTimeline() {
  const [width, height, top] = [timeline.clientWidth, scroller.clientHeight, scroller.scrollTop];
  const pen = penFor(timeline, height);
  /** @param {number} time */
  const x = (time) => LABELS + ((time - view.start) / view.span) * (width - LABELS);
  /** @param {number} lane */
  const y = (lane) => AXIS + LANE * (lane + 0.5) - top;

  const shades = { loading: 0.45, awake: 1, asleep: 0.2, gone: 0 };
  lanes.forEach(({ presence }, lane) => presence.forEach((position, index) => {
    const [time, , kind] = steps[position];
    const [from, to] = [Math.max(x(time), 0), Math.min(x(steps[presence[index + 1]]?.[0] ?? run.end), width)];
    if (to < from) return;
    [pen.globalAlpha, pen.fillStyle] = [shades[/** @type {keyof shades} */ (kind)], colour("band")];
    pen.fillRect(from, y(lane) - LANE * 0.36, to - from, LANE * 0.72);
    [pen.globalAlpha, pen.fillStyle] = [1, colour("faint")];
    if (kind !== "awake" && to - Math.max(from, LABELS) > 60) pen.fillText(kind, Math.max(from, LABELS) + 8, y(lane));
  }));

  const first = bisect(steps, ([time]) => time < view.start);
  const end = bisect(steps, ([time]) => time <= view.start + view.span);
  const isCrowded = end - first > MOST_ARROWS;
  /** @type {Record<string, Path2D>} */
  const lines = {}, marks = /** @type {Record<string, Path2D>} */ ({}), drawn = new Set();
  /** @param {Step} step @param {Record<string, Path2D>} paths */
  const join = (step, paths) => {
    const [time, lane, kind, , link] = step;
    if (link == null) return;
    const [x0, y0, x1, y1] = [x(steps[link][0]), y(steps[link][1]), x(time), y(lane)];
    const path = (paths[isSending(step) ? "wait" : kind === "owner" ? kind : steps[link][2]] ??= new Path2D());
    if (isSending(step)) return path.rect(x0, y1 - 1, x1 - x0, 2);
    const angle = Math.atan2(y1 - y0, x1 - x0);
    path.moveTo(x0, y0);
    path.lineTo(x1, y1);
    for (const side of [-0.4, 0.4]) {
      path.moveTo(x1, y1);
      path.lineTo(x1 - 9 * Math.cos(angle + side), y1 - 9 * Math.sin(angle + side));
    }
  };
  const last = isCrowded ? end : Math.min(bisect(steps, ([time]) => time <= view.start + view.span + longestLink), end + MOST_ARROWS);
  for (let position = first; position < last; position++) {
    const [time, lane, kind] = steps[position];
    if (!isCrowded) join(steps[position], lines);
    const [left, middle] = [Math.round(x(time)), y(lane)];
    const name = kind === "claim" ? "owner" : ["event", "snapshot", "owner", "action", "fault"].includes(kind) ? kind : "faint";
    const spot = (left * players.length + lane) * 2 + Number(name === "faint");
    if (middle < 0 || middle > height || (isCrowded && name !== "fault" && drawn.has(spot))) continue;
    drawn.add(spot);
    const size = name === "faint" ? 3 : Math.min(name === "action" || name === "fault" ? 22 : 10, LANE * 0.7);
    (marks[name] ??= new Path2D()).rect(left - 1, middle - size / 2, 3, size);
  }
  /** @param {Record<string, Path2D>} paths @param {number} thickness */
  const stroke = (paths, thickness) => Object.entries(paths).forEach(([name, path]) => {
    [pen.strokeStyle, pen.lineWidth] = [colour(name), thickness];
    pen.stroke(path);
  });
  pen.globalAlpha = end - first > 400 ? 0.35 : 0.9;
  stroke(lines, 1.2);
  pen.globalAlpha = 1;
  for (const name of ["faint", "snapshot", "event", "owner", "action", "fault"]) {
    pen.fillStyle = colour(name);
    if (marks[name]) pen.fill(marks[name]);
  }

  const selected = steps[view.position];
  if (selected) {
    /** @type {Record<string, Path2D>} */
    const own = { ink: new Path2D() };
    for (let position = view.position; steps[position]?.[0] <= selected[0] + longestLink; position++) {
      if (position === view.position || steps[position][4] === view.position) join(steps[position], own);
    }
    own.ink.arc(x(selected[0]), y(selected[1]), 7, 0, 2 * Math.PI);
    stroke(own, 2.5);
  }

  pen.fillStyle = colour("paper");
  pen.fillRect(0, 0, LABELS - 2, height);
  pen.fillStyle = colour("ink");
  players.forEach((name, lane) => pen.fillText(name.length > 13 ? `${name.slice(0, 6)}…${name.slice(-6)}` : name, 8, y(lane), LABELS - 14));
  pen.fillStyle = colour("paper");
  pen.fillRect(0, 0, width, AXIS);
  pen.fillStyle = colour("faint");
  const rough = (view.span * 110) / (width - LABELS), unit = 10 ** Math.floor(Math.log10(rough));
  const tick = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
  for (let time = Math.max(Math.ceil(view.start / tick), 0) * tick; time <= view.start + view.span; time += tick) {
    pen.fillRect(x(time), AXIS - 14, 1, 14);
    pen.fillText(`${Number((time / SECOND).toFixed(4))} s`, x(time) + 4, AXIS / 2 + 2);
  }
}

/** The time under a pointer. @param {MouseEvent} event */
const timeAt = (event) => view.start + ((event.offsetX - LABELS) / (timeline.clientWidth - LABELS)) * view.span;

/** @param {number} factor @param {number} fixed The time that stays where it is. */
function zoom(factor, fixed) {
  const span = Math.min(Math.max(view.span * factor, 1000), Math.max(run.end, 1000) * 1.1);
  view.start = fixed - ((fixed - view.start) * span) / view.span;
  view.span = span;
}
