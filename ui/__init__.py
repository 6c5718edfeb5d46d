"""What pages share: state, caching, widgets and the chart component."""
