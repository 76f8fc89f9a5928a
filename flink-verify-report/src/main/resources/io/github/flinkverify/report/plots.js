// The plots of one operator: its event time, what each bound would lose, and its state. And a job's forecast.

const SERIES_COLOURS = 4;
const PLOT_HEIGHT = 210;
const WHOLE_STEPS = Array.from({ length: 16 }, (_, n) => [1, 2, 5].map((m) => m * 10 ** n)).flat();
const TIME_STEPS = [
  ...WHOLE_STEPS.filter((step) => step <= 1e4),
  ...[15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].map((s) => s * 1e3),
  ...WHOLE_STEPS.map((days) => days * 864e5),
];

// A function, so that a plot redrawn after a change of theme takes the new colour.
const colour = (name) => () => getComputedStyle(document.body).getPropertyValue(`--${name}`);
const whenKnown = (format) => (_, value) => (value == null ? "" : format(value));

function axis(incrs, format, more) {
  return {
    incrs,
    values: (plot, ticks, _, __, step) => ticks.map((tick) => format(tick, step, plot)),
    font: "11px system-ui, sans-serif",
    labelFont: "11px system-ui, sans-serif",
    stroke: colour("muted"),
    grid: { stroke: colour("line"), width: 1 },
    ticks: { show: false },
    ...more,
  };
}

const xAxis = (label, incrs, format) =>
  axis(incrs, format, { label, size: 22, labelSize: 16, space: 56 });
const yAxis = (incrs, format) =>
  axis(incrs, format, {
    size: (_, labels) => 14 + 6.5 * Math.max(3, ...(labels ?? []).map((label) => label.length)),
  });

// Plots once `canvas` has a width, and follows that width and the theme. Returns how to stop.
function mount(canvas, options, data) {
  let plot;
  const observer = new ResizeObserver(() => {
    const size = { width: canvas.clientWidth, height: PLOT_HEIGHT };
    if (size.width === 0 || size.width === plot?.width) return;
    const legend = { markers: { width: 0, fill: (made, n) => made.series[n].stroke() } };
    // In the next frame, since the plot changes the size of what is being observed.
    requestAnimationFrame(() => {
      if (plot) plot.setSize(size);
      else plot = new uPlot({ ...size, padding: [10, 22, 0, 0], legend, ...options }, data, canvas);
      canvas.plot = plot;
    });
  });
  observer.observe(canvas);
  const theme = matchMedia("(prefers-color-scheme: dark)");
  const redraw = () => plot?.redraw(false);
  theme.addEventListener("change", redraw);
  return () => {
    observer.disconnect();
    theme.removeEventListener("change", redraw);
    plot?.destroy();
  };
}

function figure(kind, title, operator, note, control) {
  const canvas = element("div", "canvas");
  const heading = element("span", "", element("b", "", title), " ", element("small", "", operator));
  const caption = element("figcaption", "", heading, control, zoomControls(canvas));
  canvas.role = "img";
  canvas.ariaLabel = `${title}, ${operator}. Plus and minus zoom, and the arrow keys move.`;
  return [element("figure", kind, caption, element("p", "note", note), canvas), canvas];
}

function dots(label, name, size, value) {
  const points = { show: true, size, width: 0, fill: colour(name) };
  return { label, value, stroke: colour(name), paths: () => null, points };
}

function mountTimeline(canvas, timeline, relative) {
  const dropped = new Set(timeline.dropped);
  const shifted = (time, at) => {
    if (!relative || time == null) return time;
    return timeline.watermark[at] == null ? null : time - timeline.watermark[at];
  };
  const times = timeline.timestamp.map(shifted);
  const value = whenKnown(relative ? duration : (time) => moment(time, 1, false));
  const tick = (time, step, { scales }) => moment(time, step, scales.y.max - scales.y.min > 864e5);
  // uPlot's own range rounds to the size of the values, which for timestamps flattens the plot.
  const range = (_, min, max) => {
    const margin = Math.max(1, (max - min) * 0.06);
    return [min - margin, max + margin];
  };
  const options = {
    scales: { x: { time: false }, y: { range } },
    axes: [xAxis("arrival order", WHOLE_STEPS, number), yAxis(TIME_STEPS, relative ? duration : tick)],
    series: [
      { label: "arrival", value: whenKnown(number) },
      dots("event", "series-0", 4, value),
      {
        label: "watermark",
        value,
        stroke: colour("series-1"),
        width: 1.5,
        points: { show: false },
        paths: uPlot.paths.stepped({ align: 1 }),
      },
      dots("dropped", "error", 8, value),
    ],
  };
  const data = [
    timeline.arrival.map((index) => index + 1),
    times.map((time, at) => (dropped.has(at) ? null : time)),
    timeline.watermark.map(shifted),
    times.map((time, at) => (dropped.has(at) ? time : null)),
  ];
  return mount(canvas, options, data);
}

let choices = 0;

function timelinePlot({ label, eventTime }) {
  const { events, dropped, exact, diverted, timeline } = eventTime;
  const shown = timeline.arrival.length;
  const note = [
    `${exact ? "" : "At least "}${number(dropped)} of ${plural(events, "event")} dropped.`,
    diverted > 0 && `${number(diverted)} went to a side output.`,
    shown < events && `A sample of ${number(shown)} is drawn.`,
  ];
  const name = `view-${choices++}`;
  // Against the time of day, an event that is seconds late lies on the watermark's line.
  const relative = timeline.dropped.some((at) => timeline.watermark[at] != null);
  const option = (text, value) => {
    const checked = Boolean(value) === relative;
    const input = Object.assign(element("input"), { type: "radio", name, value, checked });
    return element("label", "", input, text);
  };
  const views = element("span", "choice", option("Time (UTC)", ""), option("From watermark", "on"));
  const text = note.filter(Boolean).join(" ");
  const [made, canvas] = figure("timeline wide", "Event time", label, text, views);
  let unmount = mountTimeline(canvas, timeline, relative);
  views.addEventListener("change", ({ target }) => {
    unmount();
    unmount = mountTimeline(canvas, timeline, Boolean(target.value));
  });
  return made;
}

// The finding advises the worst delay. The curve can reach zero sooner, which needs a word.
function boundAdvice(safe, worstDelay) {
  if (safe === undefined) return "";
  const advice = `A bound of ${exactDuration(Math.max(safe, worstDelay))} would lose none.`;
  return safe >= worstDelay
    ? advice
    : `${advice} That is the worst delay. This input loses none from ${exactDuration(safe)}, ` +
        "but only because its most delayed events still found their window or join open.";
}

function lossPlot({ label, eventTime }) {
  const { boundMillis: bounds, events: lost } = eventTime.losses;
  const today = Math.max(0, eventTime.boundMillis ?? 0);
  const safe = bounds[lost.indexOf(0)];
  const note = `The job allows ${exactDuration(today)}. ${boundAdvice(safe, eventTime.worstDelayMillis)}`;
  const end = Math.ceil(Math.max(bounds.at(-1), today) * 1.08);
  const x = [...new Set([...bounds, today, end])].sort((a, b) => a - b);
  const y = x.map((at) => lost[bounds.findLastIndex((bound) => bound <= at)]);
  const [made, canvas] = figure("losses", "Events lost by bound", label, note);
  const options = {
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, Math.max(1, max) * 1.08] } },
    axes: [xAxis("out-of-orderness bound", TIME_STEPS, duration), yAxis(WHOLE_STEPS, number)],
    series: [
      { label: "bound", value: whenKnown(exactDuration) },
      {
        label: "events lost",
        value: whenKnown(number),
        stroke: colour("series-0"),
        fill: () => `${colour("series-0")()}22`,
        width: 2,
        points: { show: false },
        paths: uPlot.paths.stepped({ align: 1 }),
      },
      dots("this job", eventTime.dropped > 0 ? "error" : "good", 9, whenKnown(number)),
    ],
  };
  mount(canvas, options, [x, y, y.map((count, at) => (x[at] === today ? count : null))]);
  return made;
}

function statePlot(label, states) {
  const left = states.filter((state) => state.unreleasedBytes > 0 && state.retention !== "expires");
  const note = left.length
    ? `Left at the end: ${left.map((it) => `${bytes(it.unreleasedBytes)} in ${it.name}`).join(", ")}.`
    : "No state was seen to outlive its timers and TTL.";
  const [made, canvas] = figure("state", "State size", label, note);
  const options = {
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, Math.max(1, max) * 1.08] } },
    axes: [xAxis("events in", WHOLE_STEPS, number), yAxis(WHOLE_STEPS, bytes)],
    series: [
      { label: "events", value: whenKnown(number) },
      ...states.map((state, n) => ({
        label: state.name,
        value: whenKnown(bytes),
        stroke: colour(`series-${n % SERIES_COLOURS}`),
        dash: n < SERIES_COLOURS ? [] : [6, 4],
        width: 2,
        spanGaps: true,
        points: { show: false },
      })),
    ],
  };
  mount(canvas, options, uPlot.join(states.map((state) => [state.events, state.bytes])));
  return made;
}

function forecastPlot({ budgetBytes, states }) {
  const day = 864e5;
  const sum = (value) => states.reduce((total, state) => total + value(state), 0);
  const [level, perDay] = [sum((state) => state.bytes), sum((state) => state.bytesPerDay)];
  const sizeAt = (time) => (state) =>
    state.bytes * (time < state.fillMillis ? time / state.fillMillis : 1) + (state.bytesPerDay * time) / day;
  // Far enough to show each state level off, and the budget being passed if that is within a year.
  const passed = perDay > 0 && budgetBytes > level ? ((budgetBytes - level) / perDay) * day : Infinity;
  const growing = passed <= 365 * day ? 1.5 * passed : 30 * day;
  const end = Math.max(perDay > 0 ? growing : 0, ...states.map((state) => 3 * state.fillMillis)) || day;
  const steps = Array.from({ length: 61 }, (_, n) => Math.round((end * n) / 60));
  const x = [...new Set([...steps, ...states.map((state) => state.fillMillis)])].sort((a, b) => a - b);
  const line = (label, name, size, more) => [
    { label, value: whenKnown(bytes), stroke: colour(name), width: 2, points: { show: false }, ...more },
    x.map(size),
  ];
  const lines = [
    ...states.slice(0, SERIES_COLOURS).map((state, n) =>
      line(`${state.operator}: ${state.name}`, `series-${n}`, (time) => sizeAt(time)(state))),
    states.length > 1 && line("all state", "muted", (time) => sum(sizeAt(time))),
    budgetBytes && line("budget", "error", () => budgetBytes, { dash: [6, 4], width: 1.5 }),
  ].filter(Boolean);
  const note = [
    perDay > 0 ? `Grows by ${bytes(perDay)} a day, and never levels off.` : `Levels off at ${bytes(level)}.`,
    budgetBytes && `The budget is ${bytes(budgetBytes)}.`,
  ];
  const rate = `at ${number(Math.max(...states.map((state) => state.eventsPerSecond)))} events/s`;
  const [made, canvas] = figure("forecast wide", "State in production", rate, note.filter(Boolean).join(" "));
  const options = {
    scales: { x: { time: false }, y: { range: (_, __, max) => [0, Math.max(1, max) * 1.08] } },
    axes: [xAxis("time since the job's first start", TIME_STEPS, duration), yAxis(WHOLE_STEPS, bytes)],
    pxAlign: 0,
    series: [{ label: "after", value: whenKnown(duration) }, ...lines.map(([series]) => series)],
  };
  mount(canvas, options, [x, ...lines.map(([, sizes]) => sizes)]);
  return made;
}

function drawPlots(operator) {
  const { eventTime } = operator;
  const states = operator.states.filter((state) => state.bytes.some((size) => size > 0));
  return [
    eventTime?.timeline.timestamp.some((time) => time != null) && timelinePlot(operator),
    eventTime?.losses.events.some((count) => count > 0) && lossPlot(operator),
    states.length > 0 && statePlot(operator.label, states),
  ].filter(Boolean);
}
