"""One file a page: widgets, a call to the core, display."""
