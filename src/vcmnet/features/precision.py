"""Where reduced precision pays."""

import torch


def has_fast_bfloat16(device: str = "cpu") -> bool:
    """Whether the hardware multiplies bfloat16. Elsewhere it is emulated, slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    check = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device == "cpu" and bool(check and check()) and torch.backends.mkldnn.is_available()
