"""The stored formats: links and saved analyses. docs/sharing.md specifies them."""
