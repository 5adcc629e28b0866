"""The functions that make results. Each turns its arguments into a table, and the table into a result."""
