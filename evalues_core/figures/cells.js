// Which cell of a discovery matrix is under the pointer, and what it says.
window.evaluesCells = (() => {
  const whole = (n) => n.toLocaleString("en-US");
  const suffix = (panel) => (panel ? String(panel + 1) : "");
  const nearest = (numbers, x) =>
    numbers.reduce((best, n, i) => (Math.abs(n - x) < Math.abs(numbers[best] - x) ? i : best), 0);

  // The sampled row or column to snap to, if one is within a few pixels.
  function snap(numbers, position, axis) {
    const i = nearest(numbers, position);
    const close = Math.abs(axis.l2p(numbers[i]) - axis.l2p(position)) <= 5;
    return close || numbers[i] === Math.round(position) ? i : -1;
  }

  function locate(plot, spec, x, y) {
    for (let panel = 0; panel < spec.matrix.panels; panel++) {
      const across = plot._fullLayout["xaxis" + suffix(panel)];
      const down = plot._fullLayout["yaxis" + suffix(panel)];
      if (!across || !down) continue;
      const [left, top] = [x - across._offset, y - down._offset];
      if (!(left >= 0 && left < across._length && top >= 0 && top < down._length)) continue;
      const [column, row] = [across.p2l(left), down.p2l(top)];
      const cell = { panel, r: Math.round(row), j: Math.round(column), sample: null };
      if (cell.j < 0 || cell.j >= cell.r || cell.r > spec.matrix.size) return null;
      if (spec.cells) {
        const { rows, columns } = spec.cells;
        const [i, k] = [snap(rows, row, down), snap(columns, column, across)];
        if (i >= 0 && k >= 0 && columns[k] < rows[i]) {
          return { panel, r: rows[i], j: columns[k], sample: [i, k] };
        }
      }
      return cell;
    }
    return null;
  }

  // Three digits, or more where three would land on the other side of a threshold.
  function format(log, { letter, thresholds }, band) {
    if (log === Infinity) return "∞";
    const value = 10 ** log;
    if (value >= 1e6 || (value > 0 && value < 1e-4)) return value.toExponential(2);
    const bandOf = (v) => thresholds.filter((t) => (letter === "p" ? v <= t : v >= t)).length;
    let digits = 3;
    while (digits < 6 && bandOf(Number(value.toPrecision(digits))) !== band) digits++;
    return String(Number(value.toPrecision(digits)));
  }

  function painted(trace, r, j) {
    const k = trace.x.findIndex((edge) => edge > j);
    return k > 0 && trace.y[k - 1] < r;
  }

  function describe(spec, { panel, r, j, sample }) {
    const layers = spec.data.filter((trace) => trace.xaxis === "x" + suffix(panel));
    const known = sample && spec.cells.panels[panel];
    const band = layers.findLastIndex((trace, layer) =>
      known ? j < known.bounds[layer][sample[0]] : layer === 0 || painted(trace, r, j));
    if (band < 0) return "";
    let value = "";
    if (spec.picked && spec.picked.r === r && spec.picked.j === j && spec.picked.values[panel]) {
      value = ` (${spec.picked.values[panel]})`;
    } else if (known && known.logs) {
      known.decoded ??= new Float32Array(Uint8Array.from(atob(known.logs), (c) => c.charCodeAt(0)).buffer);
      const log = known.decoded[sample[0] * spec.cells.columns.length + sample[1]];
      value = ` (${known.letter} = ${format(log, known, band)})`;
    } else if (spec.cells && spec.clickable) {
      value = " (click for the value)";
    }
    const claim = `at least ${whole(j + 1)} ${j ? "are true discoveries" : "is a true discovery"}`;
    const { words, weak } = layers[band].meta;
    return `Among the top ${whole(r)}, ${weak ? `the claim “${claim}” is not established` : claim}: ${words}${value}`;
  }

  // The cells inside the axes' present ranges, or null if there are none.
  function visible(plot, size) {
    const span = (range, least, most) => {
      const [low, high] = [Math.min(...range), Math.max(...range)];
      if (plot._fullLayout.dragmode === "pan") { // Keep the size, even against an edge.
        const cells = Math.max(1, Math.round(high - low));
        const first = Math.max(least, Math.min(Math.round(low + 0.5), most - cells + 1));
        return [first, Math.min(most, first + cells - 1)];
      }
      const first = Math.max(least, Math.round(low + 1e-6));
      return [first, Math.min(most, Math.max(first, Math.round(high - 1e-6)))];
    };
    const [first_row, last_row] = span(plot._fullLayout.yaxis.range, 1, size);
    const [first_column, last_column] = span(plot._fullLayout.xaxis.range, 0, size - 1);
    const some = first_row <= last_row && first_column <= last_column;
    return some ? { first_row, last_row, first_column, last_column } : null;
  }

  return { locate, describe, visible };
})();
