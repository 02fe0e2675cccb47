"""Times contenders by turns, and prints tables."""

import os
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    """Microseconds."""

    low: float
    median: float
    high: float

    @staticmethod
    def of(seconds: Sequence[float]) -> "Timing":
        deciles = statistics.quantiles([1e6 * each for each in seconds], n=10)
        return Timing(deciles[0], deciles[4], deciles[8])

    def __str__(self) -> str:
        digits = 2 if self.median < 20 else 0
        return f"{self.median:,.{digits}f} ({self.low:,.{digits}f} to {self.high:,.{digits}f})"


def time_calls(call: Callable[[], object], calls: int) -> list[float]:
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def race(contenders: Sequence[Callable[[], object]], rounds: int, calls: int) -> list[Timing]:
    """They take turns, so that a busy moment hurts all alike. Each turn starts with a warm-up."""
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for call, own in zip(contenders, times, strict=True):
            own += time_calls(call, calls + 3)[3:]
    return [Timing.of(own) for own in times]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    print("|", " | ".join(header), "|")
    print("|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def scan_path(name: str) -> Path:
    usual = Path(__file__).resolve().parents[3] / "shared/data"
    return Path(os.environ.get("CISTERN_DATA", usual)) / "scans" / name
