"""One file a command. They import the numerical libraries only when run."""
