// Draws the figures of evalues_core.figures, and reports zooms, clicks and selections to `send`.
window.evaluesChart = (() => {
  const [NARROW, MEDIUM] = [620, 900];
  const { themed, configure } = window.evaluesToolbar;
  const { watch, resetZoom, showTip } = window.evaluesGestures;
  const { withoutBounds, showBounds, showPins } = window.evaluesLabels;

  async function paint(chart, width) {
    const { host, plot, spec } = chart;
    const { color, fontFamily } = getComputedStyle(host);
    const layout = (width < NARROW && ((width >= 520 && spec.middle) || spec.narrow)) || (width < MEDIUM && spec.medium) || spec.layout;
    const frame = JSON.stringify([spec.data.map(({ x, y, ...style }) => style), withoutBounds(layout), width, color]);
    const points = JSON.stringify(spec.data.map(({ x, y }) => ({ x, y })));
    const sameFrame = frame === chart.frame;
    if (sameFrame) showBounds(plot, layout);
    if (sameFrame && points === chart.points) return;
    Object.assign(chart, { frame, points });
    host.style.minHeight = `${layout.height}px`;
    const first = !chart.config;
    const reset = () => resetZoom(chart, render);
    chart.config ??= configure(chart, reset); // A new object would make Plotly start from scratch.
    if (sameFrame && spec.matrix) {
      // Axes, titles and legends take most of a redraw, and a slider seldom changes them.
      const atOnce = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
      await Plotly.animate(plot, { data: JSON.parse(points) }, atOnce).catch(() => {}); // Overtaken.
    } else {
      const full = { ...themed(layout, color, fontFamily), width };
      if (!first && (spec.matrix || spec.selectable)) full.dragmode = plot._fullLayout.dragmode;
      await Plotly.react(plot, structuredClone(spec.data), full, chart.config);
    }
    if (first) watch(chart, reset);
    host.dataset.drawn = Number(host.dataset.drawn ?? 0) + 1;
  }

  async function render(chart) {
    const width = chart.host.clientWidth;
    if (!width) return;
    await paint(chart, width);
    if (chart.spec.matrix && chart.plot._fullLayout) showPins(chart);
  }

  function create(host) {
    const [plot, tip, pins] = [0, 1, 2].map(() => document.createElement("div"));
    Object.assign(tip, { className: "ev-tip", hidden: true, role: "tooltip" });
    pins.className = "ev-pins";
    host.prepend(plot, tip, pins);
    const chart = { host, plot, tip, pins };
    new ResizeObserver(() => {
      // Not at once: the pins can change the height, which is observed too.
      requestAnimationFrame(() => (host.isConnected ? render(chart) : Plotly.purge(plot)));
    }).observe(host);
    // A change of theme has no event of its own, but it does start this transition.
    host.style.transition = "color 1ms";
    host.addEventListener("transitionend", ({ target }) => target === host && render(chart));
    return chart;
  }

  async function draw(host, spec, send) {
    const chart = (host.chart ??= create(host));
    Object.assign(chart, { spec, send });
    // Let what is on the screen be painted before anything below it is drawn.
    if (host.getBoundingClientRect().top > innerHeight) await new Promise((go) => setTimeout(go, 150));
    await render(chart);
    if (spec.matrix) showTip(chart);
  }

  return { draw };
})();
dispatchEvent(new Event("evalues-ready"));
