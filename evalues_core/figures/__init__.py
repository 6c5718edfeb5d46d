"""A result in, a Plotly figure out.

Figures are plain dictionaries, because validating a `go.Figure` would take longer than the
mathematics. chart.js draws them, in the dashboard and in the report.
"""
