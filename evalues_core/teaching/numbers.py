"""Numbers as the lessons print them."""

from decimal import Decimal


def short(value: float) -> str:
    """Three significant digits, with an exponent only for very large or small values."""
    text = f"{value:.3g}"
    return (f"{Decimal(text):,f}" if 1e-6 <= abs(value) < 1e6 else text).replace("-", "−")


def percent(share: float) -> str:
    return f"{short(100 * share)}%"
