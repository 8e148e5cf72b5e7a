"""The tasks `restore` and `rank`: from a document to typed results."""
