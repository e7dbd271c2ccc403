"""Where torch computes, and in what precision."""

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


def has_fast_bfloat16(device: torch.device) -> bool:
    """Without instructions of its own, bfloat16 is slower than float32."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
