"""The summary of keystroke latencies that `editor.py` and `phonetic.py` print."""

import statistics

FRAME_MS = 1000 / 60


def format_latencies(latencies_ms):
    percentiles = statistics.quantiles(latencies_ms, n=100, method="inclusive")
    fast_fraction = statistics.fmean(latency <= FRAME_MS for latency in latencies_ms)
    return (
        f"median {percentiles[49]:.1f} ms, p99 {percentiles[98]:.1f} ms, "
        f"{fast_fraction:.1%} within a frame"
    )
