"""What the benchmarks share."""

import time


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def report(label, figure, target, met):
    print(f"{label:36}{figure:>20}   target {target:12}{'met' if met else 'MISSED'}", flush=True)
    return met
