"""Runs a task over many files: in this process, on all cores, or on a Dask cluster."""
