"""What can be asked for. The command's help reads this, so it imports nothing."""

FIGURES = ("heatmaps", "curves", "volcano", "sets")
FORMATS = ("pdf", "svg", "png")
WIDTHS = {1: 89, 2: 183}  # Millimetres, by the number of columns.
