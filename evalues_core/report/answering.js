// The box "Your own list" and dragging over the volcano. answering.py prepares the table.
window.evaluesAnswers = (() => {
  function unpacked(_, value) {
    if (value?.doubles === undefined) return value;
    const letters = atob(value.doubles), bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return new Float64Array(bytes.buffer);
  }

  const element = (id) => document.getElementById(id);
  const table = JSON.parse(element("table").textContent, unpacked);
  const number = (count) => count.toLocaleString("en-US");
  const [own, ...annotations] = [[table.column, table.ids], ...table.annotations].map(([column, ids]) => {
    const ranksOf = new Map();
    ids.forEach((id, rank) => id && (ranksOf.get(id)?.push(rank) ?? ranksOf.set(id, [rank])));
    return { column, ranksOf };
  });

  // As in `match_sets`, an annotation is used when it matches far more than the table's own IDs.
  function matching(ids) {
    const found = ({ ranksOf }) => ids.filter((id) => ranksOf.has(id)).length;
    const best = annotations.reduce((most, next) => (found(next) > found(most) ? next : most), own);
    return 2 * found(own) < Math.min(ids.length, found(best)) ? best : own;
  }

  const QUOTED = /"([^"\n]*)"|'([^'\n]*)'/g;
  // What R, Python, NumPy and pandas print around a list.
  const WRAPPING = /\b(dtype|name|length)=('[^']*'|\w+)|^(\d+ )?Levels:.*|^\s*\[\d+\](?= )/gm;
  const SERIES = /^(Name: .*)?(Length: .*)?dtype: \w+$/m;
  const BETWEEN = /^<\w+>$|^(Length: |Categories ).*|\b(NA|NaN|nan|None)\b|np\.str_/gm;
  const CUT = /(^|[\s,])\.{2,3}([\s,]|$)|\[ reached /;

  // The twin of `parse_ids` in evalues_core/tables/matching.py.
  function parse(text) {
    let bare = text.replace(WRAPPING, "").trim(), parts;
    const unquoted = bare.replace(QUOTED, "");
    if (CUT.test(unquoted)) return null;
    if (unquoted !== bare && /^(c|array|Index|list)?[\s,;()[\]{}<>]*$/.test(unquoted.replace(BETWEEN, "").trim())) {
      parts = [...bare.replace(/^Categories .*/gm, "").matchAll(QUOTED)].map((found) => found[1] ?? found[2]);
    } else if (SERIES.test(text)) {
      parts = [...text.matchAll(/^\S+ {2,}(\S.*)/gm)].map((found) => found[1]);
    } else if (/^\s*\[\d+\] /.test(text)) {
      parts = bare.split(/\s+/);
    } else {
      bare = bare.replace(/^(?:c|array|Index)?[([{]+([\d\s,]+)[)\]},\s]+$/, "$1");
      parts = bare.split(/[\n\r\t,;]/.test(bare) ? /[\n\r\t,;]/ : /\s/);
      parts = parts.map((part) => part.trim().replace(/^["']+|["']+$/g, ""));
    }
    return [...new Set(parts.map((part) => part.trim()).filter(Boolean))];
  }

  // A point is inside when a ray from it crosses the outline an odd number of times.
  function inside({ x: xs, y: ys }) {
    const { x, y } = table, odd = new Uint8Array(x.length), ranks = [];
    xs.forEach((x1, k) => {
      const x0 = xs.at(k - 1), y0 = ys.at(k - 1), y1 = ys[k], slope = (x1 - x0) / (y1 - y0);
      for (let i = 0; i < x.length; i++) odd[i] ^= y0 > y[i] !== y1 > y[i] && x[i] < x0 + slope * (y[i] - y0);
    });
    odd.forEach((is, rank) => is && ranks.push(rank));
    return ranks;
  }

  function say(claim, terms, note) {
    for (const [id, text] of Object.entries({ claim, terms, note })) element(`own-${id}`).textContent = text;
  }

  function answer(ranks, name, note) {
    if (!ranks.length) return say(`No ${table.nouns[0]} is in ${name}.`, "", note);
    const bound = evaluesBound(ranks, table.shortcut);
    const words = { bound: number(bound), size: number(ranks.length), noun: table.nouns[+(ranks.length > 1)], name };
    say(`${table.claims[Math.min(bound, 2)].replace(/{(\w+)}/g, (_, key) => words[key])}.`, table.terms, note);
  }

  function listed() {
    const ids = parse(element("own-list").value);
    if (!ids) return say("The list was cut short when it was printed. Paste all of it.", "", "");
    if (!ids.length) return say("", "", "");
    const { column, ranksOf } = matching(ids), lost = ids.filter((id) => !ranksOf.has(id));
    const ranks = ids.flatMap((id) => ranksOf.get(id) ?? []).sort((a, b) => a - b);
    const notes = [
      lost.length && `The table has no value for ${number(lost.length)} of the ${number(ids.length)} IDs, which are left out: ${lost.slice(0, 50).map((id) => id.slice(0, 60)).join(", ")}${lost.length > 50 ? ", …" : "."}`,
      2 * lost.length > ids.length && `IDs must match ${column} exactly, letter case included.`,
      ranks.length > ids.length - lost.length && "An ID that is on several rows brings them all.",
    ];
    answer(ranks, "your list", notes.filter(Boolean).join(" "));
  }

  function selected({ outline }) {
    if (!outline) return;
    const ranks = inside(outline);
    const names = ranks.slice(0, 20).map((rank) => table.ids[rank].slice(0, 60)).filter(Boolean);
    answer(ranks, "your selection", names.length ? `The strongest in it: ${names.join(", ")}.` : "");
  }

  let waiting;
  element("own-list").addEventListener("input", () => {
    clearTimeout(waiting);
    say("", "", ""); // The last answer is not about this list.
    waiting = setTimeout(listed, 100);
  });
  return { parse, listed, selected };
})();
