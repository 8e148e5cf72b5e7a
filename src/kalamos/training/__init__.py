"""Builds the files of a model folder. The only importer of PyTorch."""
