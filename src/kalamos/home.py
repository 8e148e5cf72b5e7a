"""Where the user's corpus and saved work are kept."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("KALAMOS_HOME") or platformdirs.user_data_path("kalamos", appauthor=False))
