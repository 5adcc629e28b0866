"""Files as people save them, streamed in batches. Arrow parses delimited text, and unpacks and decodes every file."""
