// The words on heatmaps that follow a slider. Plotly would redraw everything to change them.
window.evaluesLabels = (() => {
  const BOUND = /<b>([^<]*)<\/b>$/;
  const element = (className, textContent = "") => Object.assign(document.createElement("div"), { className, textContent });
  const place = (node, sides) => Object.entries(sides).forEach(([side, px]) => (node.style[side] = `${px}px`));

  function withoutBounds(layout) {
    const blank = (title) => (title.name === "bound" ? { ...title, text: title.text.replace(BOUND, "") } : title);
    return { ...layout, annotations: layout.annotations?.map(blank) };
  }

  function showBounds(plot, layout) {
    layout.annotations?.forEach(({ name, text }, i) => {
      if (name !== "bound") return;
      plot.layout.annotations[i].text = text; // For Plotly's own next drawing.
      const pieces = plot.querySelectorAll(`.annotation[data-index="${i}"] tspan`);
      pieces[pieces.length - 1].textContent = text.match(BOUND)[1];
    });
  }

  // A ring on each pinned cell, tied to its words in the panel's top right, where evidence is least.
  function showPins({ plot, spec, pins }) {
    pins.replaceChildren();
    // A whole sentence has no room in a small panel, so it stands above them all.
    const narrow = plot._fullLayout.xaxis._length < 220;
    const above = narrow && spec.pins?.find((pin) => pin.sentence);
    if (above) pins.append(element("ev-above", above.sentence));
    for (const { panel, r, j, words, sentence } of spec.pins ?? []) {
      const { across, down } = window.evaluesCells.axesOf(plot, panel);
      const [x, y] = [across.l2p(j), down.l2p(r)];
      if (!(x >= 0 && x <= across._length && y >= 0 && y <= down._length)) continue;
      const text = narrow ? words : sentence ?? words;
      const [area, ring, note, tie] = [element("ev-pin"), element("ev-ring"), element("ev-words", text), element("ev-tie")];
      place(area, { left: across._offset, top: plot.offsetTop + down._offset, width: across._length });
      place(ring, { left: x, top: y });
      area.append(...(text ? [tie, note] : []), ring);
      pins.append(area);
      const [dx, dy] = [note.offsetLeft + 8 - x, note.offsetTop + note.offsetHeight - 2 - y];
      place(tie, { left: x, top: y, width: Math.hypot(dx, dy) });
      tie.style.rotate = `${Math.atan2(dy, dx)}rad`;
    }
  }

  return { withoutBounds, showBounds, showPins };
})();
