"""Numbers as the lessons print them."""

from decimal import Decimal

from evalues_core.figures.view import View
from evalues_core.figures.wording import cell_value
from evalues_core.inference.methods import DEFAULT, get_method
from evalues_core.support.types import Scale


def short(value: float) -> str:
    """Three significant digits, with an exponent only for very large or small values."""
    text = f"{value:.3g}"
    return (f"{Decimal(text):,f}" if 1e-6 <= abs(value) < 1e6 else text).replace("-", "−")


def percent(share: float) -> str:
    return f"{short(100 * share)}%"


def stated(value: float, scale: Scale) -> str:
    """Such as "e = 9.996": never rounded across a threshold of its colour scale."""
    return cell_value(value, get_method(DEFAULT[scale]), View())
