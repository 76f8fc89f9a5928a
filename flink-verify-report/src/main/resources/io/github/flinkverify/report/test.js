// Draws the jobs of a test, and of the reruns that its findings come from, when it is opened.

// `observed` is given for a rerun: the same job's operators in the observed run.
function drawJob(job, faults, observed) {
  // Operators without a uid can share a label, so a finding marks only those it can be about.
  const fits = ({ check }, operator) =>
    (check !== "late-events" || operator.eventTime != null) &&
    (check !== "state-growth" || operator.states.length > 0);
  const faultAt = (operator) =>
    faults.find((fault) => fault.operator === operator.label && fits(fault, operator));
  const rank = (operator) => ({ error: 0, warning: 1 })[faultAt(operator)?.severity] ?? 2;
  const plots = job.operators
    .filter((operator) => !observed || operator.eventTime?.dropped > 0)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap(drawPlots);
  if (job.forecast) plots.unshift(forecastPlot(job.forecast));
  if (plots.length === 0 && !observed) {
    plots.push(element("p", "note", "No event time or state was seen in this job."));
  }
  const input = element("small", "", `${plural(job.inputRecords, "record")} read`);
  return element(
    "section",
    "job",
    element("h3", "", `${observed ? "This rerun" : "Observed run"}: ${job.name} `, input),
    drawGraph(job.operators, faultAt, observed ?? []),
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

function faultOn(card) {
  return {
    check: card.querySelector(".tag").textContent,
    severity: card.querySelector(".severity").textContent,
    operator: card.querySelector(".operator")?.textContent,
  };
}

// A finding marks its operator in the graph of the run that showed it.
function drawTest(test) {
  const data = test.querySelector(".body > .jobs > script");
  if (!data) return;
  const observed = JSON.parse(data.textContent);
  const faults = [...test.querySelectorAll(".fault:not(.allowed, :has(+ .rerun))")].map(faultOn);
  data.parentElement.replaceChildren(...observed.map((job) => drawJob(job, faults)));
  for (const rerun of test.querySelectorAll(".rerun")) {
    const fault = faultOn(rerun.previousElementSibling);
    const script = rerun.querySelector("script");
    const draw = (job, at) => drawJob(job, [fault], observed[at]?.operators ?? []);
    script.replaceWith(...JSON.parse(script.textContent).map(draw));
  }
  test.querySelector(".repeat").append(copyButton(test.querySelector(".repeat code")));
}
