"""The time and memory that a run takes, and the hardware that it takes them on."""

import sys
import time
from collections.abc import Mapping

import torch


class Resources:
    def __init__(self) -> None:
        self._start, self._cpu_start = time.monotonic(), time.process_time()
        self._earlier_peak = 0.0

    def continue_from(self, used: Mapping[str, float]) -> None:
        """Count in what the run had used before it was interrupted."""
        self._start -= used["seconds"]
        self._cpu_start -= used["cpu_seconds"]
        self._earlier_peak = used["peak_memory_mb"]

    def used(self) -> dict[str, float]:
        return {
            "seconds": round(time.monotonic() - self._start, 1),
            "cpu_seconds": round(time.process_time() - self._cpu_start, 1),
            "peak_memory_mb": round(max(_peak_bytes() / 1e6, self._earlier_peak)),
        }


def describe_hardware(device: torch.device, processes: int = 1) -> str:
    each = f" in each of {processes} processes" * (processes > 1)
    if device.type == "cuda":
        return torch.cuda.get_device_name(device) + each
    threads = torch.get_num_threads()
    return (
        f"{torch.cpu.get_capabilities()['cpu_name']}, {threads} thread{'s' * (threads > 1)}{each}"
    )


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
