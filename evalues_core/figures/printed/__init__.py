"""Figures for a paper, drawn by matplotlib. It is slow to import, so only `writing` loads it."""
