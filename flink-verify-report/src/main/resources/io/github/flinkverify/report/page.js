// Keeps the page and its address in step. The address, as in `#test-shop.CartIT.addsUp?status=failed`,
// says what to show and how the tests are filtered. Its history entry adds where the reader was.

const tests = [...document.querySelectorAll(".test")];
const sections = [...document.querySelectorAll("details[id]")];
const filter = document.getElementById("filter");
const FILTER_FIELDS = ["status", "check", "outcome", "words"];

function address() {
  const [, target, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { target, query: new URLSearchParams(query) };
}

function applyFilter() {
  const [status, check, outcome, typed] = FILTER_FIELDS.map((name) => filter.elements[name].value);
  const words = typed.toLowerCase().split(/\s+/);
  // A check alone finds the tests to which it applies.
  const fits = ([name, kind]) =>
    (!check || name === check) && (outcome ? kind === outcome : kind !== "inapplicable");
  const isChecked = ({ checks }) =>
    (!check && !outcome) || checks.trim().split(" ").some((entry) => fits(entry.split(":")));
  for (const test of tests) {
    const text = test.dataset.words.toLowerCase();
    test.hidden =
      (status !== "" && test.dataset.status !== status) ||
      !isChecked(test.dataset) ||
      !words.every((word) => text.includes(word));
  }
  document.getElementById("none").hidden = tests.some((test) => !test.hidden);
}

// The innermost part that spans the top of the window, and how far it is scrolled.
function readersPlace() {
  const parts = [...document.querySelectorAll("main > [id], .faults[id], details[id]")];
  const part = parts.findLast((it) => {
    const { top, bottom } = it.getBoundingClientRect();
    return top <= 0 && bottom > 0;
  });
  return {
    open: sections.filter((it) => it.open).map((it) => it.id),
    part: part?.id,
    offset: part ? -part.getBoundingClientRect().top : scrollY,
  };
}

const remember = () => history.replaceState(readersPlace(), "");

function point(target) {
  const query = new URLSearchParams([...new FormData(filter)].filter(([, value]) => value !== ""));
  history.replaceState(readersPlace(), "", `#${target}${String(query) && `?${query}`}`);
}

function setOpen(section, open) {
  section.open = open;
  if (open && section.matches(".test")) drawTest(section);
}

function returnTo({ open, part, offset }) {
  sections.forEach((section) => setOpen(section, open.includes(section.id)));
  const top = document.getElementById(part)?.getBoundingClientRect().top;
  scrollTo(0, offset + (top === undefined ? 0 : scrollY + top));
}

function goTo(part) {
  if (part.matches("details")) {
    setOpen(part, true);
    part.firstElementChild.focus({ preventScroll: true });
  }
  part.scrollIntoView();
}

function followAddress() {
  const { target, query } = address();
  const part = document.getElementById(target);
  filter.reset();
  query.forEach((value, name) => {
    if (FILTER_FIELDS.includes(name)) filter.elements[name].value = value;
  });
  applyFilter();
  // In a later report, the filter that came with a link may no longer let its test through.
  if (part?.hidden) {
    filter.reset();
    applyFilter();
  }
  const unknown = document.getElementById("unknown");
  unknown.hidden = part != null || !target.startsWith("test-");
  const name = new URLSearchParams(`name=${target.slice("test-".length)}`).get("name");
  unknown.textContent = unknown.hidden ? "" : `This report has no test ${name}.`;
  if (history.state) returnTo(history.state);
  else if (part) goTo(part);
  else scrollTo(0, 0);
}

// Events of `toggle` come later, and also for what a script opens.
function toggleByReader(test, event) {
  event.preventDefault();
  setOpen(test, !test.open);
  const { target } = address();
  point(test.open ? test.id : target === test.id ? "tests" : target);
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  remember();
  if (link.hash === location.hash) history.replaceState(null, "");
  else history.pushState(null, "", link.hash);
  followAddress();
}

history.scrollRestoration = "manual";
for (const test of tests) {
  test.firstElementChild.addEventListener("click", (event) => toggleByReader(test, event));
  // The browser's own search opens a test too.
  test.addEventListener("toggle", () => setOpen(test, test.open));
}
for (const section of sections.filter((it) => !it.matches(".test"))) {
  section.addEventListener("toggle", remember);
}
filter.addEventListener("input", () => {
  applyFilter();
  point("tests");
});
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("click", followLink);
addEventListener("scrollend", remember);
addEventListener("popstate", followAddress);

const worst = document.querySelector("#errors .places a");
if (worst && !location.hash) setOpen(document.getElementById(worst.hash.slice(1)), true);
followAddress();
