// The box "Your own list" and dragging over the volcano. answering.py prepares the table.
window.evaluesAnswers = (() => {
  function unpacked(_, value) {
    if (!value?.doubles && value?.doubles !== "") return value;
    const letters = atob(value.doubles), bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return new Float64Array(bytes.buffer);
  }

  const element = (id) => document.getElementById(id);
  const table = JSON.parse(element("table").textContent, unpacked);
  const number = (count) => count.toLocaleString("en-US");
  const ranksOf = new Map();
  table.ids.forEach((id, rank) => id && (ranksOf.get(id)?.push(rank) ?? ranksOf.set(id, [rank])));

  const QUOTED = /"[^"\n]*"|'[^'\n]*'/g;
  const R_INDEX = /^[ \t]*\[\d+\](?= )/gm;
  const WRAPPED = /^(?:[\w.]*\(\s*\[|c\(|[[({])([^]*?)(?:[\])}]|\]\s*(?:,\s*\w+=[^]*)?\))$/;

  function parse(pasted) {
    let text = pasted.trim();
    const lines = text.split(/[\n\r]+/).map((line) => line.trim());
    if (lines.every((line) => ranksOf.has(line))) return [...new Set(lines)];
    const fromR = text.search(R_INDEX) === 0;
    text = fromR ? text.replace(R_INDEX, "").replace(/^Levels:[^]*/m, "") : text.replace(WRAPPED, "$1");
    // Spaces separate IDs only when nothing else does, since some IDs contain them.
    const gap = fromR || !/[\n\r\t,;]/.test(text) ? /\s/ : /[\n\r\t,;]/;
    const parts = /^[\s,;]*$/.test(text.replace(QUOTED, ""))
      ? (text.match(QUOTED) ?? []).map((part) => part.slice(1, -1))
      : text.split(gap).map((part) => part.trim()).map((part) => (ranksOf.has(part) ? part : part.replace(/^["']+|["']+$/g, "")));
    return [...new Set(parts.filter(Boolean))];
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
    if (!ranks.length) return say(`No hypothesis is in ${name}.`, "", note);
    const bound = evaluesBound(ranks, table.shortcut);
    const words = { bound: number(bound), size: number(ranks.length), name };
    say(`${table.claims[Math.min(bound, 2)].replace(/{(\w+)}/g, (_, key) => words[key])}.`, table.terms, note);
  }

  function listed() {
    const ids = parse(element("own-list").value), lost = ids.filter((id) => !ranksOf.has(id));
    if (!ids.length) return say("", "", "");
    const ranks = ids.flatMap((id) => ranksOf.get(id) ?? []).sort((a, b) => a - b);
    const notes = [
      lost.length && `The table has no value for ${number(lost.length)} of the ${number(ids.length)} IDs, which are left out: ${lost.slice(0, 50).map((id) => id.slice(0, 60)).join(", ")}${lost.length > 50 ? ", …" : "."}`,
      2 * lost.length > ids.length && `IDs must match ${table.column} exactly, letter case included.`,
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
  return { listed, selected };
})();
