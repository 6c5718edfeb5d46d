"""What a user can decide about several contrasts, studies or looks."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from evalues_core.support.settings import Settings
from evalues_core.tables.choices import Choices, Question, about_column

MAX_PARTS = 200

Combine: TypeAlias = Literal["family", "pooled", "continued", "replicated", "averaged"]


class Part(Choices):
    """What is said of one study or contrast. It overrides what is said of all."""

    samples: float | None = Field(default=None, gt=0, allow_inf_nan=False)  # Its weight.
    flipped: bool | None = None  # Whether its effects are defined the other way round.

    @classmethod
    def of(cls, choices: Choices) -> Self:
        return cls(**dict(choices))

    @property
    def said(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def over(self, shared: Choices) -> Choices:
        own = {name: value for name, value in self.said.items() if name in Choices.model_fields}
        return Choices(**dict(shared) | own)


class Several(Settings):
    """Either `combine` or `look`. Whatever else is empty is recognised, or asked for."""

    combine: Combine | None = None
    by: str | None = None  # The column of a long table that names each row's contrast or study.
    parts: tuple[str, ...] = Field(default=(), max_length=MAX_PARTS)  # Or its columns, or sheets.
    each: tuple[Part, ...] = Field(default=(), max_length=MAX_PARTS)
    look: str | None = None
    size: str | None = None
    # The columns of an estimate and its standard error, or of each arm's count, mean and variance.
    statistic: tuple[str, ...] = ()
    control: str | None = None  # Of two recognised arms, the one that is subtracted.
    covers: Literal["all", "new"] | None = None  # A row's data: all so far, or that look's alone.

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.look and (self.combine or self.by or self.parts):
            raise ValueError("give either look or combine, not both")
        if not self.look and (self.size or self.statistic or self.control or self.covers):
            raise ValueError("size, statistic, control and covers describe looks, so give look too")
        if len(self.statistic) not in (0, 2, 6):
            raise ValueError(
                "statistic names two columns, an estimate and its standard error, or six: the "
                "count, mean and variance of one arm and then of the other"
            )
        return self

    def part(self, place: int) -> Part:
        return self.each[place] if place < len(self.each) else Part()

    def options(self) -> dict[str, Any]:
        """As the keywords of `analyse`."""
        said = self.model_dump(exclude_defaults=True)
        return said | ({"each": [part.said for part in self.each]} if self.each else {})

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """What is now said of all tables replaces what was said of each."""
        shared = {name for name in Choices.model_fields if options.get(name)} - {"sheet"}
        each = [{k: v for k, v in part.said.items() if k not in shared} for part in self.each]
        for place, changes in _changes(options.get("each") or ()):
            each += [{} for _ in range(len(each), place + 1)]
            old = each[place].get("column")
            forgotten = about_column() if old not in (None, changes.get("column", old)) else {}
            each[place] |= forgotten | dict(changes)
        own = {name: options[name] for name in type(self).model_fields if name in options}
        if options.get("column") or options.get("control"):
            own.setdefault("statistic", ())
        return self.changed(**own | {"each": each})


def _changes(each: Sequence[Any]) -> list[tuple[int, Mapping[str, Any]]]:
    """`each` is a dict for each table, or triples of a table's number, an option and its value."""
    if all(isinstance(entry, Mapping) for entry in each):
        return list(enumerate(each))
    flat = list(chain.from_iterable(each) if isinstance(each[0], tuple | list) else each)
    numbers = flat[::3]
    if len(flat) % 3 or not all(n in range(1, MAX_PARTS + 1) for n in numbers):
        raise ValueError("each is a table's number, from 1, with an option and its value.")
    triples = zip(numbers, flat[1::3], flat[2::3], strict=True)
    return [(number - 1, {option.replace("-", "_"): value}) for number, option, value in triples]


class TableQuestion(Question):
    """A question about one of several tables: `number`, from 1."""

    number = 1
    columns: Sequence[str] = ()

    @classmethod
    def about(cls, number: int, name: str, question: Question, columns: Sequence[str]) -> Self:
        answers = {
            words: {"each": tuple(x for change in changes.items() for x in (number, *change))}
            for words, changes in question.answers.items()
        }
        message = f"Table {number}, “{name}”: {question}"
        asked = cls(message, question.option, question.candidates, answers)
        asked.number, asked.columns = number, columns
        return asked
