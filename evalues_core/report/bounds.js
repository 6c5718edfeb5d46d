// The bound for any set, from `ClosedTest.shortcut`. Each rule is the twin of a closure in
// evalues_core/inference/methods, and takes ascending ranks among the values that are not certain.
window.evaluesBound = (() => {
  // Simes, Hommel and permutation: a value proves the members up to it true, but for its allowance.
  function allowances(ranks, { allowances }) {
    const proved = (rank, i) => (rank < allowances.length ? i + 1 - allowances[rank] : 0);
    return ranks.reduce((bound, rank, i) => Math.max(bound, proved(rank, i)), 0);
  }

  // U₁: the weakest window whose excess outweighs the shortfall, added up as Python does.
  function mean(ranks, { excesses, shortfall }) {
    let total = 0, error = 0;
    for (let j = ranks.length - 1; j >= 0; j--) {
      if (ranks[j] >= excesses.length) continue;
      const x = excesses[ranks[j]], sum = total + x, part = sum - total;
      error += total - (sum - part) + (x - part);
      total = sum;
      if (total + error > shortfall) return j + 1;
    }
    return 0;
  }

  function harmonic(n) {
    let total = 0;
    if (n < 48) {
      for (let k = n; k > 0; k--) total += 1 / k;
      return total;
    }
    const x = 1 / (n * n);
    return Math.log(n) + 0.5772156649015329 + 0.5 / n - x * (1 / 12 - x * (1 / 120 - x / 252));
  }

  // The first whole number below `high` that passes, or `high`.
  function first(high, passes) {
    let low = 0;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (passes(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  // Grid-harmonic: branch and bound over the sizes of the sets that could save a window.
  function grid(ranks, { p, size, largest, level, one }) {
    const lift = 2 ** 200; // Keeps the rate finite at the smallest levels.
    // Whether the window from j, padded to size a, falls short with the shares of size n.
    function survives(j, a, n) {
      const rate = (n * harmonic(n)) / (level * lift), cut = size - a;
      const above = first(ranks.length - j, (i) => ranks[j + i] - i >= cut);
      const end = first(p.length, (rank) => Math.ceil(p[rank] * lift * rate) > n);
      let total = 0;
      for (let i = j; i < j + above && ranks[i] < end && total < one; i++) {
        total += 1 / Math.ceil(p[ranks[i]] * lift * rate);
      }
      for (let rank = cut + above; rank < end && total < one; rank++) {
        total += 1 / Math.ceil(p[rank] * lift * rate);
      }
      return total < one;
    }

    let bound = first(ranks.length, (j) => ranks[j] >= size - largest);
    const blocks = [[1, largest]];
    for (const [least, n] of blocks) {
      const saved = (j) => ranks.length - j <= n && survives(j, n, n);
      if (bound && saved(bound - 1)) bound = first(bound - 1, saved);
      if (!bound) break;
      const a = Math.max(least, ranks.length - bound + 1), middle = (a + n) >>> 1;
      if (a >= n || !survives(bound - 1, a, n)) continue;
      blocks.push([a, middle]);
      if (middle + 1 < n) blocks.push([middle + 1, n - 1]);
    }
    return bound;
  }

  return (ranks, shortcut) => {
    const { certain, rule } = shortcut;
    const rest = ranks.filter((rank) => rank >= certain).map((rank) => rank - certain);
    return ranks.length - rest.length + (rest.length && { allowances, mean, grid }[rule](rest, shortcut));
  };
})();
