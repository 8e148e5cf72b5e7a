"""What the page asks of the server. Only the page calls it, so it may change with any release."""
