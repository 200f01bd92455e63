"""A TorchANI 2 model in memory. PyTorch is never imported here: the caller has done that."""

from typing import Any

from . import native, published
from .errors import require, unsupported
from .modules import Module, kind_of, to_model
from .output import FilePath

# PyTorch's classes that only pass their input on to one child.
WRAPPERS = ("DataParallel", "DistributedDataParallel", "OptimizedModule", "Sequential")


def export(model: Any, path: FilePath) -> None:
    """Writes a TorchANI 2 model as a native file for `pair_style ani`.

    Raises ModelError, and writes nothing, if the model has a term that the native engines lack.
    """
    model = unwrapped(model)
    require(not hasattr(model, "original_name"), "save a scripted model, and give the file to `ml-ani convert`")
    converted = to_model(_describe(model))
    if getattr(model, "rep_calc", None) is not None:
        raise unsupported("a rep_calc that only lammps-ani applies (convert its .pt, or add it as a potential)")
    published.credit(converted)
    native.write(converted, path)


def unwrapped(model: Any) -> Any:
    """The model inside DataParallel, torch.compile and their like."""
    require(hasattr(model, "named_children"), f"export needs a TorchANI model, not a {type(model).__name__}")
    wraps = kind_of(type(model).__module__, type(model).__name__) in WRAPPERS and len(model._modules) == 1
    return unwrapped(*model._modules.values()) if wraps and not _has_hook(model) else model


def _has_hook(module: Any) -> bool:
    return bool(module._forward_hooks or module._forward_pre_hooks)


def _describe(module: Any) -> Module:
    kind = kind_of(type(module).__module__, type(module).__name__)
    if _has_hook(module) or "forward" in vars(module):
        kind += " with a hook"
    fields = dict(vars(module))
    for name, tensor in (module._parameters | module._buffers).items():
        fields[name] = None if tensor is None else tensor.detach().cpu().numpy()
    # named_children() would skip a module that is used twice.
    fields |= {name: _describe(child) for name, child in module._modules.items() if child is not None}
    return Module(kind, fields)
