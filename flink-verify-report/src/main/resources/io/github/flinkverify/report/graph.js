// The job graph: one operator a row, so that a job of any shape fits a narrow column. An edge to
// the next row is a short arrow, and any other runs down a lane of its own at the side.

const NODE_HEIGHT = 46;
const ROW_HEIGHT = 62;
const LANE_WIDTH = 10;

// Positions in the job's list, ordered so that each branch stays together.
function rowOrder(operators) {
  const order = [];
  const seen = new Set();
  const visit = (at) => {
    if (seen.has(at)) return;
    seen.add(at);
    operators[at].inputs.forEach(visit);
    order.push(at);
  };
  const feeding = new Set(operators.flatMap((operator) => operator.inputs));
  [...operators.keys()].filter((at) => !feeding.has(at)).forEach(visit);
  [...operators.keys()].forEach(visit);
  return order;
}

// Edges as rows, the longer ones each with the innermost lane that is free all the way.
function routeEdges(operators, order) {
  const lanes = [];
  return order
    .flatMap((at, to) => operators[at].inputs.map((input) => ({ from: order.indexOf(input), to })))
    .sort((a, b) => a.to - a.from - (b.to - b.from))
    .map((edge) => {
      if (edge.to === edge.from + 1) return edge;
      const apart = (other) => other.to <= edge.from || edge.to <= other.from;
      let lane = lanes.findIndex((taken) => taken.every(apart));
      if (lane < 0) lane = lanes.push([]) - 1;
      lanes[lane].push(edge);
      return { ...edge, lane };
    });
}

function drawEdges(edges, left) {
  const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = svgElement("svg");
  const path = (shape, className) => {
    const made = svg.appendChild(svgElement("path"));
    made.setAttribute("d", shape);
    made.setAttribute("class", className);
  };
  for (const { from, to, lane } of edges) {
    if (lane === undefined) {
      const end = to * ROW_HEIGHT;
      path(`M${left + 24} ${from * ROW_HEIGHT + NODE_HEIGHT}V${end - 5}`, "edge");
      path(`M${left + 24} ${end}l-4 -7h8z`, "arrow");
    } else {
      const x = left - (lane + 1) * LANE_WIDTH - 6;
      const start = from * ROW_HEIGHT + NODE_HEIGHT - 14;
      const end = to * ROW_HEIGHT + 14;
      path(`M${left} ${start}H${x + 6}q-6 0 -6 6V${end - 6}q0 6 6 6H${left - 5}`, "edge");
      path(`M${left} ${end}l-7 -4v8z`, "arrow");
    }
  }
  return svg;
}

// `observed` is the same operator in the observed run. A count that differs there is given too.
function drawNode(operator, fault, observed) {
  const differs = observed?.label === operator.label && observed.recordsOut !== operator.recordsOut;
  const flow = [
    operator.inputs.length > 0 && `${number(operator.recordsIn)} in`,
    `${number(operator.recordsOut)} out${differs ? ` (observed: ${number(observed.recordsOut)})` : ""}`,
  ];
  const node = element(
    "div",
    `node ${fault?.severity ?? ""}`,
    element("div", "", element("b", "", operator.label), fault && element("em", "", fault.check)),
    element(
      "div",
      "note",
      element("span", "", flow.filter(Boolean).join(" → ")),
      element("span", "", `×${operator.parallelism}`),
    ),
  );
  const names = new Set([operator.label, operator.name]);
  node.title = `${[...names].join("\n")}\nParallelism ${operator.parallelism}`;
  return node;
}

function drawGraph(operators, faultAt, observed) {
  const order = rowOrder(operators);
  const edges = routeEdges(operators, order);
  const lanes = Math.max(0, ...edges.map((edge) => (edge.lane ?? -1) + 1));
  const left = lanes && lanes * LANE_WIDTH + 8;
  const graph = element("div", "graph", drawEdges(edges, left));
  graph.style.height = `${(order.length - 1) * ROW_HEIGHT + NODE_HEIGHT}px`;
  order.forEach((at, row) => {
    const node = graph.appendChild(drawNode(operators[at], faultAt(operators[at]), observed[at]));
    node.style.cssText = `left: ${left}px; top: ${row * ROW_HEIGHT}px; height: ${NODE_HEIGHT}px`;
  });
  return graph;
}
