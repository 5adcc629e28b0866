"""The saved format: one JSON document for every kind of table. `docs/saved-format.md` describes it."""
