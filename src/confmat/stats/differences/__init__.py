"""Intervals and tests for the difference between two models, or between groups."""
