"""A table's cells, set out for formulas and with the design that they were drawn by."""
