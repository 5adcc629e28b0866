"""From rows to tables: arrays, frames, engines and files."""
