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

  const axesOf = ({ _fullLayout }, panel) =>
    ({ across: _fullLayout["xaxis" + suffix(panel)], down: _fullLayout["yaxis" + suffix(panel)] });

  function locate(plot, spec, x, y) {
    for (let panel = 0; panel < spec.matrix.terms.length; panel++) {
      const { across, down } = axesOf(plot, panel);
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
  // `passed` says which thresholds the exact value reaches, which its logarithm may not show.
  function format(log, { letter, thresholds }, passed) {
    if (log === Infinity) return `${letter} = ∞`;
    const value = 10 ** log;
    const wrong = (v) => thresholds.findIndex((t, i) => (letter === "p" ? v <= t : v >= t) !== passed[i]);
    for (let digits = 3; digits < 7; digits++) {
      const shown = Number(value.toPrecision(digits));
      const far = shown >= 1e6 || (shown > 0 && shown < 1e-4);
      if (wrong(shown) < 0) return `${letter} = ${far ? shown.toExponential() : shown}`;
    }
    const i = wrong(Number(value.toPrecision(6)));
    return `${letter} just ${(letter === "p") === passed[i] ? "below" : "above"} ${Number(thresholds[i].toPrecision(6))}`;
  }

  function painted(trace, r, j) {
    const k = trace.x.findIndex((edge) => edge > j);
    return k > 0 && trace.y[k - 1] < r;
  }

  function describe(spec, { panel, r, j, sample }) {
    const layers = spec.data.filter((trace) => trace.meta && trace.xaxis === "x" + suffix(panel));
    const known = sample && spec.cells.panels[panel];
    const covered = layers.map((trace, layer) =>
      known ? j < known.bounds[layer][sample[0]] : layer === 0 || painted(trace, r, j));
    const band = layers.findLastIndex((trace, layer) => covered[layer] && !trace.meta.level);
    if (band < 0) return "";
    let value = "";
    if (spec.picked && spec.picked.r === r && spec.picked.j === j && spec.picked.values[panel]) {
      value = ` (${spec.picked.values[panel]})`;
    } else if (known && known.logs) {
      known.decoded ??= new Float32Array(Uint8Array.from(atob(known.logs), (c) => c.charCodeAt(0)).buffer);
      const log = known.decoded[sample[0] * spec.cells.columns.length + sample[1]];
      value = ` (${format(log, known, covered.slice(1))})`;
    } else if (spec.cells && spec.clickable) {
      value = " (click for the value)";
    }
    const claim = `at least ${whole(j + 1)} ${j ? "are true discoveries" : "is a true discovery"}`;
    const established = layers.at(-1).meta.level ? covered.at(-1) : band > 0;
    const verdict = established ? claim : `the claim “${claim}” is not established`;
    return `Among the top ${whole(r)}, ${verdict}: ${layers[band].meta.words}${value}. ${spec.matrix.terms[panel]}.`;
  }

  // The cells inside the axes' present ranges, or null if there are none.
  function visible(plot, size) {
    const span = (range, least, most) => {
      const [low, high] = [Math.min(...range), Math.max(...range)];
      // Keep the size: a pan may meet an edge, and a last zoom would be rounded out again.
      if (plot._fullLayout.dragmode === "pan" || high - low < 2) {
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

  return { axesOf, locate, describe, visible };
})();
