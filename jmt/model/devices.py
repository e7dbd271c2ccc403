"""Where torch computes, and in what precision."""

import os

import torch

from jmt.errors import UserError


def choose_device(name: str | None) -> torch.device:
    """The named device; with no name, a GPU if there is one."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(f"--device {name}: torch cannot use it here ({cause:.200})") from None


def keep_cpu_kernels() -> None:
    """Have torch keep the kernels it compiles for each shape of batch, if it has not begun yet.

    An epoch needs several thousand. With room for the usual 1,024, it spends a fifth of its time
    compiling them again.
    """
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "16000")


def mixed_precision(device: torch.device, precision: str = "auto") -> torch.autocast:
    """A context in which matrix products are in bfloat16, if that is asked for or is faster."""
    is_wanted = precision == "bfloat16" or (precision == "auto" and has_fast_bfloat16(device))
    return torch.autocast(device.type if is_wanted else "cpu", torch.bfloat16, enabled=is_wanted)


def has_fast_bfloat16(device: torch.device) -> bool:
    """Without instructions of its own, bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
