"""The tests and the simple baselines of Levine et al. (2024)."""
