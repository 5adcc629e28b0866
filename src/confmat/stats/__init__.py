"""Values, intervals, tests and thresholds. It holds numbers only: no wording, formatting or parsing."""
