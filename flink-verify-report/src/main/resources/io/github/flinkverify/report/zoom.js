// Zooms a plot's x axis by buttons, keys and two fingers. uPlot itself knows only the mouse.

// Shows `factor` times the range in view, keeping the point at the share `pivot` of it in place,
// and then moves by `shift` of the range. It stays within the data.
function changeView(plot, { factor = 1, pivot = 0.5, shift = 0 }) {
  const [first, last] = [plot.data[0][0], plot.data[0].at(-1)];
  if (!(last > first)) return;
  const { min, max } = plot.scales.x;
  const width = Math.min(last - first, Math.max(1, (max - min) * factor));
  const wanted = min + (max - min - width) * pivot + width * shift;
  const start = Math.max(first, Math.min(last - width, wanted));
  plot.batch(() => plot.setScale("x", { min: start, max: start + width }));
}

const ZOOM_STEPS = [
  { sign: "+", name: "Zoom in", keys: ["+", "="], factor: 0.5 },
  { sign: "−", name: "Zoom out", keys: ["-"], factor: 2 },
  { sign: "←", name: "Move left", keys: ["ArrowLeft"], shift: -0.25 },
  { sign: "→", name: "Move right", keys: ["ArrowRight"], shift: 0.25 },
  { sign: "All", name: "Show all", keys: ["0"], factor: Infinity },
];

function followFingers(canvas, change) {
  const fingers = new Map();
  const spread = () => Math.max(...fingers.values()) - Math.min(...fingers.values());
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") fingers.set(event.pointerId, event.clientX);
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX }) => {
    const area = canvas.querySelector(".u-over")?.getBoundingClientRect();
    if (!area || !fingers.has(pointerId)) return;
    const [before, moved] = [spread(), clientX - fingers.get(pointerId)];
    fingers.set(pointerId, clientX);
    if (fingers.size === 1) change({ shift: -moved / area.width });
    else if (before > 0 && spread() > 0) {
      const still = [...fingers].find(([id]) => id !== pointerId)[1];
      change({ factor: before / spread(), pivot: (still - area.left) / area.width });
    }
  });
  for (const end of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(end, ({ pointerId }) => fingers.delete(pointerId));
  }
}

// The buttons for whichever plot is mounted on `canvas`, which also gets its keys and gestures.
function zoomControls(canvas) {
  const change = (step) => canvas.plot && changeView(canvas.plot, step);
  canvas.tabIndex = 0;
  canvas.addEventListener("keydown", (event) => {
    const step = ZOOM_STEPS.find(({ keys }) => keys.includes(event.key));
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    change(step);
  });
  followFingers(canvas, change);
  const buttons = ZOOM_STEPS.map((step) => {
    const button = element("button", "", step.sign);
    button.title = button.ariaLabel = step.name;
    button.addEventListener("click", () => change(step));
    return button;
  });
  return element("span", "zoom", ...buttons);
}
