"""From a `Table` to hypotheses, or to a question."""
