// Draws the figures of evalues_core.figures, and reports zooms, clicks and selections to `send`.
window.evaluesChart = (() => {
  const NARROW = 620;
  const { locate, describe, visible } = window.evaluesCells;

  function themed(layout, colour, family) {
    return {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: "#fff", font: { color: "#1c2230" }, namelength: -1 },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: "#2f7bff" },
      ...structuredClone(layout),
      font: { size: 13, ...layout.font, color: colour, family },
    };
  }

  // A saved figure is the same on any screen: wide, dark on white, with its legends.
  function saveButton(chart, format) {
    return {
      name: `Download ${format.toUpperCase()}`,
      icon: { svg: `<svg viewBox="0 0 24 12"><text y="10" fill="#8a8f98" font-size="11" font-weight="700" font-family="sans-serif">${format.toUpperCase()}</text></svg>` },
      click() {
        const { spec, plot } = chart;
        const layout = { ...themed(spec.layout, "#000", "Arial, Helvetica, sans-serif"), paper_bgcolor: "#fff" };
        for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
          if (plot._fullLayout[name]) layout[name].range = plot._fullLayout[name].range;
        }
        Plotly.downloadImage({ data: structuredClone(spec.data), layout }, {
          format, width: 1000, height: layout.height, scale: format === "png" ? 3 : 1, filename: spec.name,
        });
      },
    };
  }

  function showTip(chart) {
    const { plot, spec, tip, pointer } = chart;
    const cell = pointer && plot._fullLayout && locate(plot, spec, pointer.x, pointer.y);
    tip.textContent = cell ? describe(spec, cell) : "";
    tip.hidden = !tip.textContent;
    if (tip.hidden) return;
    tip.style.left = `${Math.max(0, Math.min(pointer.x + 14, plot.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${pointer.y + 18}px`;
  }

  function reportZoom(chart, zoom) {
    chart.frame = null; // The axes have left the figure that was sent, so draw the next one afresh.
    chart.send?.({ zoom });
  }

  function watchMatrix(chart) {
    const { plot } = chart;
    const at = (event) => {
      const box = plot.getBoundingClientRect();
      return { x: event.clientX - box.left, y: event.clientY - box.top };
    };
    plot.addEventListener("pointermove", (event) => {
      chart.pointer = event.buttons ? null : at(event);
      showTip(chart);
      // Values are fetched on first need, so that moving a slider never waits for them.
      if (!chart.tip.hidden && !chart.spec.cells && chart.asked !== chart.spec.token) {
        chart.asked = chart.spec.token;
        chart.send?.({ hover: chart.spec.token });
      }
    });
    plot.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch" && !document.querySelector(".dragcover")) chart.pointer = null;
      showTip(chart);
    });
    plot.addEventListener("pointerdown", (down) => {
      if (down.button || down.target.closest(".modebar")) return;
      document.addEventListener("pointerup", (up) => {
        if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) > 4) return;
        chart.pointer = at(up);
        showTip(chart);
        const cell = locate(plot, chart.spec, chart.pointer.x, chart.pointer.y);
        if (cell) chart.send?.({ row: cell.r, column: cell.j, hover: chart.spec.token });
      }, { once: true, capture: true });
    }, true);
    plot.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((key) => key.includes(".range"))) {
        reportZoom(chart, visible(plot, chart.spec.matrix.size));
      }
    });
    plot.on("plotly_doubleclick", () => resetZoom(chart));
  }

  function resetZoom(chart) {
    reportZoom(chart, null);
    if (!chart.send) render(chart);
  }

  function watchSelection(chart) {
    chart.plot.on("plotly_selected", (selected) => {
      const { range, lassoPoints } = selected ?? {};
      const outline = range
        ? { x: [0, 1, 1, 0].map((i) => range.x[i]), y: [0, 0, 1, 1].map((i) => range.y[i]) }
        : lassoPoints;
      if (outline) chart.send?.({ outline });
    });
  }

  function watchDragging(chart) {
    const { plot } = chart;
    let latest, waiting;
    const follow = (event) => {
      if (!event.buttons || event.target.closest?.(".modebar")) return;
      const axis = plot._fullLayout.xaxis;
      latest = axis.p2l(event.clientX - plot.getBoundingClientRect().left - axis._offset);
      waiting ??= setTimeout(() => {
        waiting = null;
        chart.send?.({ x: latest });
      }, 80);
    };
    plot.classList.add("ev-draggable");
    plot.addEventListener("pointerdown", (down) => {
      follow(down);
      document.addEventListener("pointermove", follow);
      document.addEventListener("pointerup", () => document.removeEventListener("pointermove", follow), { once: true });
    });
  }

  function configure(chart) {
    const { matrix, selectable } = chart.spec;
    const home = { name: "Reset the zoom", icon: Plotly.Icons.home, click: () => resetZoom(chart) };
    const tools = matrix ? ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", home]
      : [...(selectable ? ["select2d", "lasso2d"] : []), "zoom2d", "resetScale2d"];
    return {
      displaylogo: false,
      showSendToCloud: false,
      showTips: false,
      showAxisRangeEntryBoxes: false,
      doubleClick: matrix ? false : "reset",
      modeBarButtons: [tools, [saveButton(chart, "svg"), saveButton(chart, "png")]],
    };
  }

  async function render(chart) {
    const { host, plot, spec } = chart;
    const width = host.clientWidth;
    const { color, fontFamily } = getComputedStyle(host);
    const layout = (width < NARROW && spec.narrow) || spec.layout;
    const frame = JSON.stringify([spec.data.map(({ x, y, ...style }) => style), layout, width, color]);
    const points = JSON.stringify(spec.data.map(({ x, y }) => ({ x, y })));
    const sameFrame = frame === chart.frame;
    if (!width || (sameFrame && points === chart.points)) return;
    Object.assign(chart, { frame, points });
    host.style.minHeight = `${layout.height}px`;
    const first = !chart.config;
    chart.config ??= configure(chart); // A new object would make Plotly start from scratch.
    if (sameFrame && spec.matrix) {
      // Axes, titles and legends take most of a redraw, and a slider seldom changes them.
      const atOnce = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
      await Plotly.animate(plot, { data: JSON.parse(points) }, atOnce).catch(() => {}); // Overtaken.
    } else {
      const full = { ...themed(layout, color, fontFamily), width };
      if (!first && (spec.matrix || spec.selectable)) full.dragmode = plot._fullLayout.dragmode;
      await Plotly.react(plot, structuredClone(spec.data), full, chart.config);
    }
    if (first && spec.matrix) watchMatrix(chart);
    if (first && spec.selectable) watchSelection(chart);
    if (first && spec.draggable) watchDragging(chart);
    host.dataset.drawn = Number(host.dataset.drawn ?? 0) + 1;
  }

  function create(host) {
    const [plot, tip] = [document.createElement("div"), document.createElement("div")];
    Object.assign(tip, { className: "ev-tip", hidden: true, role: "tooltip" });
    host.prepend(plot, tip);
    const chart = { host, plot, tip };
    new ResizeObserver(() => (host.isConnected ? render(chart) : Plotly.purge(plot))).observe(host);
    // A change of theme has no event of its own, but it does start this transition.
    host.style.transition = "color 1ms";
    host.addEventListener("transitionend", () => render(chart));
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
