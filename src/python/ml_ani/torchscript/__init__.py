"""TorchScript files for pair_style ani/torch. docs/pair_ani_torch.md describes them."""

from .ani import export_torchani
from .transformer import export_torchmdnet

__all__ = ["export_torchani", "export_torchmdnet"]
