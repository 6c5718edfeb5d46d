// What a mouse or a finger does to a chart, and what the chart then reports to `chart.send`.
window.evaluesGestures = (() => {
  const { locate, describe, visible } = window.evaluesCells;
  const slack = (event) => (event.pointerType === "touch" ? 10 : 4); // Pixels that a click may slip.
  const movesAxes = (change) => Object.keys(change).some((key) => key.includes(".range"));

  function at({ plot }, event) {
    const box = plot.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  // Follows one press to its end. A swipe that scrolls the page is cancelled, and is no click.
  function onPress({ plot }, { move, click }) {
    plot.addEventListener("pointerdown", (down) => {
      if (down.button || down.target.closest(".modebar")) return;
      const ended = new AbortController();
      const on = (type, listener) => document.addEventListener(type, listener, { capture: true, signal: ended.signal });
      if (move) on("pointermove", (event) => move(event, down));
      on("pointercancel", () => ended.abort());
      on("pointerup", (up) => {
        ended.abort();
        if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) <= slack(up)) click(up);
      });
    }, true);
  }

  // Plotly would take every swipe for a drag. It gets one only just after a tool has been chosen.
  function letFingersScroll({ host }) {
    host.addEventListener("click", ({ target }) => {
      if (target.closest("[data-attr=dragmode]")) host.classList.add("ev-armed");
    }, true);
    host.addEventListener("touchstart", (touch) => {
      const onPicture = !touch.target.closest(".modebar");
      if (!(onPicture && host.classList.contains("ev-armed"))) touch.stopPropagation();
      if (onPicture) host.classList.remove("ev-armed");
    }, { capture: true, passive: true });
  }

  function showTip(chart) {
    const { plot, spec, tip, pointer } = chart;
    const cell = pointer && plot._fullLayout && locate(plot, spec, pointer.x, pointer.y);
    tip.textContent = cell ? describe(spec, cell) : "";
    tip.hidden = !tip.textContent;
    if (tip.hidden) return;
    tip.style.left = `${Math.max(0, Math.min(pointer.x + 14, plot.clientWidth - tip.offsetWidth))}px`;
    const fitsBelow = plot.getBoundingClientRect().top + pointer.y + 18 + tip.offsetHeight < innerHeight;
    tip.style.top = `${plot.offsetTop + pointer.y + (fitsBelow ? 18 : -12 - tip.offsetHeight)}px`;
  }

  function report(chart, event) {
    chart.frame = null; // The screen has left the figure that was sent, so draw the next one afresh.
    chart.send?.(event);
  }

  // Moves the axes without reporting that as the visitor's zoom.
  async function moveAxes(chart, change) {
    chart.moving = true;
    await Plotly.relayout(chart.plot, structuredClone(change)).finally(() => (chart.moving = false));
  }

  function resetZoom(chart, render) {
    const { matrix, unzoomed } = chart.spec;
    report(chart, matrix ? { zoom: null } : { ranges: null });
    if (!matrix) moveAxes(chart, unzoomed);
    else if (!chart.send) render(chart);
  }

  function watchCells(chart) {
    const { plot } = chart;
    const point = (pointer) => {
      chart.pointer = pointer;
      showTip(chart);
    };
    plot.addEventListener("pointermove", (event) => {
      point(event.buttons ? null : at(chart, event));
      // Values are fetched on first need, so that moving a slider never waits for them.
      if (!chart.tip.hidden && !chart.spec.cells && chart.asked !== chart.spec.token) {
        chart.asked = chart.spec.token;
        chart.send?.({ hover: chart.spec.token });
      }
    });
    plot.addEventListener("pointerleave", (event) => {
      if (event.pointerType !== "touch" && !document.querySelector(".dragcover")) point(null);
    });
    plot.addEventListener("pointercancel", () => point(null));
    onPress(chart, {
      click(up) {
        point(at(chart, up));
        const cell = locate(plot, chart.spec, chart.pointer.x, chart.pointer.y);
        if (cell) chart.send?.({ row: cell.r, column: cell.j, hover: chart.spec.token });
      },
    });
    plot.on("plotly_relayout", (change) => {
      if (chart.moving || !movesAxes(change)) return;
      const zoom = visible(plot, chart.spec.matrix.size);
      report(chart, { zoom });
      const { xaxis, yaxis } = plot._fullLayout;
      if (zoom && [xaxis, yaxis].some(({ range }) => Math.abs(range[1] - range[0]) < 2)) {
        moveAxes(chart, { // A zoom stops at one cell.
          "xaxis.range": [zoom.first_column - 0.5, zoom.last_column + 0.5],
          "yaxis.range": [zoom.last_row + 0.5, zoom.first_row - 0.5],
        });
      }
    });
  }

  function watchZoomAndLegend(chart) {
    const { plot } = chart;
    plot.on("plotly_relayout", (change) => {
      if (chart.moving || !movesAxes(change)) return;
      report(chart, { ranges: [...plot._fullLayout.xaxis.range, ...plot._fullLayout.yaxis.range] });
    });
    // Only a trace with an ID can be remembered as hidden, so no other may be hidden.
    for (const type of ["plotly_legendclick", "plotly_legenddoubleclick"]) {
      plot.on(type, ({ curveNumber }) => Boolean(plot.data[curveNumber].meta?.id));
    }
    plot.on("plotly_restyle", ([change]) => {
      const hidden = plot.data.filter(({ visible }) => visible === "legendonly");
      if ("visible" in change) report(chart, { hidden: hidden.map(({ meta }) => meta.id) });
    });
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
    let latest, waiting;
    const follow = (event) => {
      const axis = chart.plot._fullLayout.xaxis;
      latest = axis.p2l(at(chart, event).x - axis._offset);
      waiting ??= setTimeout(() => {
        waiting = null;
        chart.send?.({ x: latest });
      }, 80);
    };
    chart.plot.classList.add("ev-draggable");
    onPress(chart, {
      click: follow,
      move(event, down) {
        const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
        if (event.pointerType !== "touch" || across > Math.max(along, slack(event))) follow(event);
      },
    });
  }

  function watch(chart, reset) {
    const { matrix, unzoomed, selectable, draggable } = chart.spec;
    letFingersScroll(chart);
    if (matrix) watchCells(chart);
    if (unzoomed) watchZoomAndLegend(chart);
    if (matrix || unzoomed) chart.plot.on("plotly_doubleclick", reset);
    if (selectable) watchSelection(chart);
    if (draggable) watchDragging(chart);
  }

  return { watch, resetZoom, showTip };
})();
