import os
import tempfile

from hypothesis import settings

# No test may read or change the corpus of whoever runs it.
HOME = tempfile.TemporaryDirectory()
os.environ["KALAMOS_HOME"] = HOME.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
