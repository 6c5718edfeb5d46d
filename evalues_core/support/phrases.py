"""Small pieces of the reader's messages."""

from collections.abc import Sequence


def quoted(value: object) -> str:
    """A user's text in quotes: one line, short, and free of control characters."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names in quotes, cut short when there are many."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in '1 row' and '1,200 rows'."""
    plural = f"{noun[:-2]}es" if noun.endswith("is") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"
