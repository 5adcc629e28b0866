"""Blocks, and the formats that they are set in. A renderer switches on the block, and knows no kind of result."""
