"""The workbench in the browser, and the HTTP API."""
