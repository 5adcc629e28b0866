"""What several kinds of result share."""
