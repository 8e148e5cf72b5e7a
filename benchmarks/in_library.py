"""Times a task through the library, in a process of its own, for speed.py. The first of the files only warms it up."""

import json
import resource
import sys
import time
from pathlib import Path

from products import Meter
from workloads import WORKLOADS

import kalamos


def main(task: str, first: str, *others: str) -> None:
    def call(name: str) -> tuple[float, float]:
        text, began = Path(name).read_text("utf-8"), (time.perf_counter(), time.process_time())
        getattr(kalamos, task)(text, **WORKLOADS[task].options)
        return time.perf_counter() - began[0], time.process_time() - began[1]

    call(first)
    (meter := Meter()).start()
    seconds, cpu_seconds = map(sum, zip(*map(call, others), strict=True))
    # Reading the graphs for the limit takes memory too, so the peak is noted before.
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    json.dump([seconds, cpu_seconds, megabytes, meter.cpu_seconds, meter.tokens, meter.limit()], sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
