"""From what a user writes to what the statistics are asked: metrics, options, costs and requirements."""
