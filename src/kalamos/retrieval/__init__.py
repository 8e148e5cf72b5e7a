"""The editor's own corpus, and the passages in it that are like a given one."""
