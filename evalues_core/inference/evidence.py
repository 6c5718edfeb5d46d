"""`closed_test`, and the evidence that several methods can share."""

from numbers import Integral

from numpy.typing import ArrayLike

from evalues_core.inference.calibration import CALIBRATORS, Calibrator, check_calibrator, e_to_p
from evalues_core.inference.closure import ClosedTest
from evalues_core.inference.methods import DEFAULT, PERMUTATION, Method, get_method
from evalues_core.inference.methods.permutation import JointNull, calibrated
from evalues_core.inference.ranking import Ranking, checked_values
from evalues_core.support import meter
from evalues_core.support.types import MAX_HYPOTHESES, Floats, Scale


class Evidence:
    """One list of results, sorted and converted once for every method that is asked about it.

    Give `p`, `e`, or both for the same hypotheses. A method uses its own kind if that was given,
    and otherwise min(1, 1/e) or the calibrator. With `total`, the results not listed count as
    p = 1 or e = 0. Given both kinds, `lead` sets the default method and the default order.
    P-values from raw samples come with their `joint_null`, which the method "permutation" needs.
    """

    def __init__(
        self,
        *,
        p: ArrayLike | None = None,
        e: ArrayLike | None = None,
        total: int | None = None,
        calibrator: str | Calibrator = "gaussian",
        lead: Scale = "p",
        joint_null: JointNull | None = None,
    ) -> None:
        kinds: dict[Scale, ArrayLike | None] = {"p": p, "e": e}
        self._rankings = {
            scale: Ranking(values, scale) for scale, values in kinds.items() if values is not None
        }
        if not self._rankings:
            raise ValueError("Give the values as p= or e=.")
        self.scale = lead if lead in self._rankings else next(iter(self._rankings))
        self.listed = len(self.ranking().given)
        if any(len(ranking.given) != self.listed for ranking in self._rankings.values()):
            raise ValueError("p and e must have one entry for each hypothesis.")
        self.hypotheses = _checked_total(self.listed if total is None else total, self.listed)
        check_calibrator(calibrator)
        self._calibrator = calibrator
        self._sorted: dict[Scale, Floats] = {}
        self._tests: dict[str, ClosedTest] = {}
        if joint_null is not None and (p is None or joint_null.template.size != self.hypotheses):
            raise ValueError("A joint null holds only for the p-values that it was made with.")
        self.joint_null = joint_null

    @property
    def default(self) -> Method:
        """The method to use unless one is named. It is valid under any dependence."""
        return get_method(DEFAULT[self.scale]) if self.joint_null is None else PERMUTATION

    def converts(self, scale: Scale) -> bool:
        """Whether values of this kind are made from the other kind."""
        return scale not in self._rankings

    def ranking(self, scale: Scale | None = None) -> Ranking:
        """The order that methods of this kind mean by "the top r"."""
        return self._rankings.get(scale or self.scale, self._rankings[self.scale])

    def sorted(self, scale: Scale) -> Floats:
        """All K values of this kind, strongest first."""
        if scale not in self._sorted:
            self._sorted[scale] = self._make_sorted(scale)
        return self._sorted[scale]

    @meter.stoppable
    def _make_sorted(self, scale: Scale) -> Floats:
        if not self.converts(scale):
            return self._rankings[scale].sorted(self.hypotheses)
        if scale == "p":
            return e_to_p(self.sorted("e"))
        if isinstance(self._calibrator, str):
            return meter.in_blocks(CALIBRATORS[self._calibrator], self.sorted("p"), work=60)
        return checked_values(self._calibrator(self.sorted("p").copy()), "e")

    def test(self, method: str | None = None) -> ClosedTest:
        """The closed test by this method; by default, one that is valid under any dependence."""
        chosen = self.default if method is None else get_method(method)
        if chosen.name not in self._tests:
            if chosen is PERMUTATION:
                chosen = calibrated(self.joint_null)
            values, ranking = self.sorted(chosen.scale), self.ranking(chosen.scale)
            self._tests[chosen.name] = ClosedTest(chosen, values, ranking)
        return self._tests[chosen.name]


def _checked_total(total: float, listed: int) -> int:
    if not (isinstance(total, Integral) or (isinstance(total, float) and total.is_integer())):
        raise ValueError(f"total must be a whole number of tests, not {total!r}.")
    if total < listed:
        raise ValueError(f"total is {total:,}, but {listed:,} values were given.")
    if total > MAX_HYPOTHESES:
        raise ValueError(f"{total:,} hypotheses are over the limit of {MAX_HYPOTHESES:,}.")
    return int(total)


def closed_test(
    *,
    e: ArrayLike | None = None,
    p: ArrayLike | None = None,
    method: str | None = None,
    total: int | None = None,
    calibrator: str | Calibrator = "gaussian",
) -> ClosedTest:
    """Prepare one list of e-values or p-values for questions about any set at any level.

    The default method is valid under any dependence: "u1" for `e`, "grid-harmonic" for `p`.
    R's `hommel()` is our "simes"; our "hommel" is its `simes = FALSE`.
    For a filtered list, `total` is the number of tests that were run.
    """
    if (e is None) == (p is None):
        raise ValueError("Give the values as either e= or p=.")
    return Evidence(p=p, e=e, total=total, calibrator=calibrator).test(method)
