// Elements and numbers as the page shows them. Strings only ever become text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child != null));
  return made;
}

const number = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 3 });
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function inUnits(value, units) {
  const [size, unit] = units.findLast(([size]) => Math.abs(value) >= size) ?? units[0];
  return `${number(value / size)} ${unit}`;
}

const duration = (millis) =>
  inUnits(millis, [[1, "ms"], [1e3, "s"], [6e4, "min"], [36e5, "h"], [864e5, "d"]]);

// For a bound, which users copy into their code: rounding it down would lose events.
const exactDuration = (millis) => `${number(millis)} ms`;

const bytes = (count) =>
  inUnits(Number(count.toPrecision(3)), [[1, "B"], [1e3, "kB"], [1e6, "MB"], [1e9, "GB"], [1e12, "TB"]]);

// A moment in UTC, with no more detail than ticks that lie `step` apart need.
function moment(millis, step, withDate) {
  const date = new Date(millis);
  if (Number.isNaN(date.getTime())) return String(millis);
  const [day, time] = date.toISOString().split("T");
  if (step >= 864e5) return day;
  const clock = time.slice(0, step >= 6e4 ? 5 : step >= 1e3 ? 8 : 12);
  return withDate ? `${day} ${clock}` : clock;
}
