// What the page does: draw a test when it is opened, filter the list, and follow links.

const FAULTS_SHOWN = 6;
const tests = [...document.querySelectorAll(".test")];
const filter = document.getElementById("filter");

function drawJob(job, faults) {
  // Operators without a uid can share a label, so a finding marks only those it can be about.
  const fits = ({ check }, operator) =>
    (check !== "late-events" || operator.eventTime != null) &&
    (check !== "state-growth" || operator.states.length > 0);
  const faultAt = (operator) =>
    faults.find((fault) => fault.operator === operator.label && fits(fault, operator));
  const rank = (operator) => ({ error: 0, warning: 1 })[faultAt(operator)?.severity] ?? 2;
  const plots = [...job.operators].sort((a, b) => rank(a) - rank(b)).flatMap(drawPlots);
  if (job.forecast) plots.unshift(forecastPlot(job.forecast));
  if (plots.length === 0) {
    plots.push(element("p", "note", "No event time or state was seen in this job."));
  }
  const input = element("small", "", `${plural(job.inputRecords, "record")} read`);
  return element(
    "section",
    "job",
    element("h3", "", job.name, " ", input),
    drawGraph(job.operators, faultAt),
    element("div", "plots", ...plots),
  );
}

function copyButton(code) {
  const button = element("button", "", "Copy");
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    // Browsers withhold the clipboard from some pages. The selection is then there to copy.
    const copied = navigator.clipboard?.writeText(code.textContent) ?? Promise.reject();
    button.textContent = await copied.then(() => "Copied", () => "Selected");
  });
  return button;
}

function drawTest(test) {
  const data = test.querySelector("script");
  if (!data) return;
  data.remove();
  const faults = [...test.querySelectorAll(".fault:not(.allowed)")].map((fault) => ({
    check: fault.querySelector(".tag").textContent,
    severity: fault.querySelector(".severity").textContent,
    operator: fault.querySelector(".operator")?.textContent,
  }));
  const jobs = JSON.parse(data.textContent).map((job) => drawJob(job, faults));
  test.querySelector(".jobs").replaceChildren(...jobs);
  test.querySelector(".repeat").append(copyButton(test.querySelector(".repeat code")));
}

function applyFilter() {
  const status = filter.elements.status.value;
  const words = filter.elements.words.value.toLowerCase().split(/\s+/);
  for (const test of tests) {
    const text = `${test.dataset.class} ${test.firstElementChild.textContent}`.toLowerCase();
    test.hidden =
      (status !== "" && test.dataset.status !== status) || !words.every((it) => text.includes(it));
  }
  document.getElementById("none").hidden = tests.some((test) => !test.hidden);
}

function reveal(hash) {
  const test = tests.find(({ id }) => `#${id}` === hash);
  if (!test) return;
  if (test.hidden) {
    filter.reset();
    applyFilter();
  }
  test.open = true;
  drawTest(test);
  test.scrollIntoView();
}

function foldLongList(list) {
  const rest = [...list.children].slice(FAULTS_SHOWN);
  if (rest.length < 2) return;
  rest.forEach((fault) => (fault.hidden = true));
  const button = list.appendChild(element("button", "", `Show ${number(rest.length)} more`));
  button.addEventListener("click", () => {
    rest.forEach((fault) => (fault.hidden = false));
    button.remove();
  });
}

tests.forEach((test) => test.addEventListener("toggle", () => drawTest(test)));
document.querySelectorAll(".faults").forEach(foldLongList);
document.querySelectorAll(".places a").forEach((link) => {
  link.addEventListener("click", () => reveal(link.hash));
});
filter.addEventListener("input", applyFilter);
filter.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));

const worst = document.querySelector("#errors .places a");
if (location.hash) reveal(location.hash);
else if (worst) document.querySelector(worst.hash).open = true;
