"""Intervals for one model's metrics. `docs/intervals.md` gives the methods and their coverage."""
