"""A made-up A/B test of 40 metrics, looked at every day. RandomState's stream never changes."""

import numpy as np
import pandas as pd

DAYS = 28
# Each area's ten metrics: how many truly change, and by up to how many standard deviations.
_AREAS = {"Checkout": (8, 0.09), "Search": (4, 0.06), "Speed": (2, 0.04), "Support": (0, 0.0)}
_CORRELATION = 0.3


def results() -> pd.DataFrame:
    """For each day and metric, both arms' counts, means and variances over all users so far."""
    random = np.random.RandomState(2022)
    effect = np.concatenate(
        [np.append(np.linspace(top, top / 2, n), np.zeros(10 - n)) for n, top in _AREAS.values()]
    )
    users = random.poisson(800, DAYS)
    ends, columns = users.cumsum(), {}
    for arm, shift in (("control", 0 * effect), ("treatment", effect)):
        own, mood = (random.standard_normal((ends[-1], width)) for width in (len(effect), 1))
        x = 10 + shift + np.sqrt(1 - _CORRELATION) * own + np.sqrt(_CORRELATION) * mood
        columns[f"n_{arm}"] = np.repeat(ends, len(effect))
        columns[f"mean_{arm}"] = np.concatenate([x[:end].mean(axis=0) for end in ends])
        columns[f"variance_{arm}"] = np.concatenate([x[:end].var(axis=0, ddof=1) for end in ends])
    metrics = [f"{area.lower()}_{number:02}" for area in _AREAS for number in range(1, 11)]
    about = {
        "day": np.repeat(np.arange(1, DAYS + 1), len(effect)),
        "metric": metrics * DAYS,
        "area": np.tile(np.repeat(list(_AREAS), 10), DAYS),
    }
    truth = np.tile(np.where(effect > 0, "yes", "no"), DAYS)
    return pd.DataFrame(about | columns | {"truly_changed": truth})


def table_bytes() -> bytes:
    """The table as a CSV file. Seven digits hide rounding differences between machines."""
    return results().to_csv(index=False, float_format="%.7g", lineterminator="\n").encode()


def gmt_bytes() -> bytes:
    """The metrics of each area."""
    areas = results().query("day == 1").groupby("area", sort=False)["metric"]
    return "".join("\t".join([area, "simulated", *ids]) + "\n" for area, ids in areas).encode()
