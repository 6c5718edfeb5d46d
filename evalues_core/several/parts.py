"""Each study or contrast, read as it would be alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from evalues_core import tables
from evalues_core.several import splitting, wording
from evalues_core.several.settings import Part, Several, TableQuestion
from evalues_core.several.splitting import Reader
from evalues_core.support import progress
from evalues_core.support.phrases import listed
from evalues_core.tables import Choices, Question, Table, TableHypotheses
from evalues_core.tables.table import require_column


@dataclass(frozen=True)
class Found:
    """The tables by name, and the settings with where they were found."""

    tables: dict[str, Table]
    several: Several
    columns: Sequence[str] = ()  # Each one's evidence, if they are columns of one table.
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parts:
    read: dict[str, TableHypotheses]
    found: Found
    several: Several  # With every table's choices spelled out.

    @property
    def name(self) -> str:
        return wording.files([one.name for one in self.read.values()])

    @property
    def settled(self) -> dict[str, object]:
        return {"choices": Choices(sheet=self.several.each[0].sheet), "several": self.several}

    def remarks(self, field: str) -> tuple[str, ...]:
        """Each table's notes or warnings, with its name."""
        said = ((name, text) for name, one in self.read.items() for text in getattr(one, field))
        return tuple(f"{name}: {text}" for name, text in said)

    @contextmanager
    def about(self, place: int) -> Iterator[None]:
        with asking_about(place, *list(self.found.tables.items())[place]):
            yield


@contextmanager
def asking_about(place: int, name: str, table: Table | None = None) -> Iterator[None]:
    """Whatever goes wrong inside says which table it concerns."""
    try:
        yield
    except Question as question:
        columns = list(table.frame) if table else []
        raise TableQuestion.about(place + 1, name, question, columns) from question
    except ValueError as error:
        raise ValueError(f"Table {place + 1}, “{name}”: {error}") from error


def further_tables(readers: Sequence[Reader], choices: Choices, several: Several) -> list[Table]:
    """The files after the first. A sheet that is named for all is taken wherever there is one."""
    found = []
    for place, read in progress.each(list(enumerate(readers, start=1))):
        with asking_about(place, "a further file"):
            table = read(sheet := several.part(place).sheet)
            other = sheet is None and choices.sheet != table.sheet and choices.sheet in table.sheets
            found.append(read(choices.sheet) if other else table)
    return found


def find(table: Table, readers: Sequence[Reader], choices: Choices, several: Several) -> Found:
    """Several files are a table each. One file is split."""
    if len(readers) > 1:
        if several.by or several.parts:
            raise ValueError("by and parts split one file, so they do not go with several.")
        every = [table, *further_tables(readers[1:], choices, several)]
        names = [one.name for one in every]
        if len(set(names)) < len(names):
            names = [f"{name} ({number})" for number, name in enumerate(names, start=1)]
        return Found(dict(zip(names, every, strict=True)), several)
    if not several.by:
        if len(table.sheets) > 1 and set(several.parts) <= set(table.sheets):
            sheets = splitting.by_sheet(table, readers[0], several.parts)
            if len(sheets) > 1:
                rest = [name for name in table.sheets if name not in sheets]
                notes = (f"Left out the sheets {listed(rest)}.",) if rest else ()
                return Found(sheets, several.changed(parts=tuple(sheets)), notes=notes)
        named = dict.fromkeys(require_column(table, name, "parts") for name in several.parts)
        columns = list(named) or ([] if choices.column else splitting.evidence_columns(table))
        if len(columns) > 1:
            split = splitting.by_column(table, columns).values()
            found = dict(zip(splitting.labels(columns), split, strict=True))
            return Found(found, several.changed(parts=columns), columns)
    by = several.by or splitting.contrast_column(table, tables.suggest(table, choices).id_column)
    if by is None:
        raise Question(
            "The file seems to hold one comparison only. Add another table, or name the column "
            "that says which comparison each row belongs to.",
            "by",
        )
    several = several.changed(by=require_column(table, by, "by"))
    return Found({} if several.combine == "family" else splitting.by_row(table, by), several)


def read_parts(found: Found, choices: Choices) -> Parts:
    several, read, each = found.several, {}, []
    if len(several.each) > len(found.tables):
        raise ValueError(f"each is given for table {len(several.each)}, which does not exist.")
    for place, (name, table) in progress.each(list(enumerate(found.tables.items()))):
        part, fixed = several.part(place), {"sheet": table.sheet}
        if found.columns:
            fixed["column"] = found.columns[place]
        with asking_about(place, name, table):
            one = read[name] = tables.interpret(table, part.over(choices).model_copy(update=fixed))
        each.append(Part(**dict(part) | dict(one.choices or ())))
    return Parts(read, found, several.changed(each=each))
