"""The dashboard, with work that lasts for as long as a file exists, however fast the machine."""

import sys
import time
from pathlib import Path

from evalues_core import tables
from evalues_core.commands.main import main
from evalues_core.inference.methods.grid_harmonic import GridClosure
from evalues_core.support import meter, progress


def gated(function, gate):
    def slow(*arguments, **options):
        while gate.exists():
            meter.spend(meter.QUICK)
            progress.report(0.5)
            time.sleep(0.05)
        return function(*arguments, **options)

    return slow


if __name__ == "__main__":
    folder = Path(sys.argv.pop(1))
    tables.read_table = gated(tables.read_table, folder / "reading")
    tables.to_csv = gated(tables.to_csv, folder / "writing")
    GridClosure.steps = gated(GridClosure.steps, folder / "computing")
    main()
