"""Small files for the reader's tests."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from evalues_core.tables import Choices, Question, interpret, read_table

# Five clear signals among thirty tests.
P = np.r_[np.geomspace(1e-7, 8e-5, 5), np.linspace(0.0612345, 0.9876543, 25)]
GENES = [f"g{i}" for i in range(30)]


def table(**columns):
    return read_table(pd.DataFrame(columns).to_csv(index=False).encode())


def question(found, **choices):
    with pytest.raises(Question) as raised:
        interpret(found, Choices(**choices))
    return raised.value


def zipped(**files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def workbook(hidden=(), **sheets):
    from openpyxl import Workbook

    book, saved = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()
