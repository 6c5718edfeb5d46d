"""From bytes to a `Table`, with no decision about what its cells mean."""
