"""The BiLSTM of Levine et al. (2024), as a baseline."""
