"""shared_process.py MODEL: runs LAMMPS inside a Python that uses libtorch with its own settings."""

import ctypes
import os
import re
import sys
from pathlib import Path

import numpy as np
import torch
from driver import LMP
from own_models import Embedded
from torch.jit._script import script
from torch.jit._serialization import load

REWRITTEN = "prim::(profile|DifferentiableGraph|TensorExprGroup|FusionGroup|CudaFusionGroup)"
seen = []


def settings():
    return {
        "optimiser": torch._C._get_graph_executor_optimize(),
        "fuser": torch._C._jit_texpr_fuser_enabled(),
        "cpu fuser": torch._C._jit_can_fuse_on_cpu(),
        "tf32": torch._C._get_fp32_precision_getter("cuda", "matmul") == "tf32"
        if hasattr(torch._C, "_get_fp32_precision_getter")
        else torch.backends.cuda.matmul.allow_tf32,
        "cudnn": torch.backends.cudnn.enabled,
        "onednn": torch.backends.mkldnn.enabled,
        "float32 by default": torch.get_default_dtype() == torch.float32,
    }


class Spy(torch.autograd.Function):
    @staticmethod
    def forward(_, values):
        seen.append(("forward", settings()))
        return values.clone()

    @staticmethod
    def backward(_, gradient):
        seen.append(("backward", settings()))
        return gradient


class Spied(Embedded):
    def forward(self, numbers, edge_index, edge_vector):
        return torch.ops.ani_spy.spy(self.energies(numbers, edge_index, edge_vector))


class Lammps:
    def __init__(self):
        launcher = LMP.read_text()
        os.environ["LAMMPS_PLUGIN_PATH"] = re.search(r'PLUGIN_PATH="([^$]*)', launcher)[1]
        executable = Path(re.search(r'"([^"]*)" "\$@"', launcher)[1])
        self.library = ctypes.CDLL(str(executable.with_name("liblammps.so")), ctypes.RTLD_GLOBAL)
        self.library.lammps_open_no_mpi.restype = ctypes.c_void_p
        self.library.lammps_get_natoms.restype = ctypes.c_double
        arguments = (ctypes.c_char_p * 1)(b"lmp")
        self.handle = ctypes.c_void_p(self.library.lammps_open_no_mpi(1, arguments, None))

    def run(self, commands):
        self.library.lammps_commands_string(self.handle, commands.encode())
        assert not self.library.lammps_has_error(self.handle)

    def forces(self):
        self.run("run 1 pre no post no")
        forces = np.empty((int(self.library.lammps_get_natoms(self.handle)), 3))
        self.library.lammps_gather_atoms(self.handle, b"f", 1, 3, ctypes.c_void_p(forces.ctypes.data))
        return forces


def last_graph_was_rewritten():
    graph = str(torch.jit.last_executed_optimized_graph())
    assert "edge_vector" in graph, graph
    return re.search(REWRITTEN, graph) is not None


def main(model):
    torch.backends.cuda.matmul.allow_tf32 = True
    torch._C._jit_override_can_fuse_on_cpu(True)
    own = settings()
    assert all(own.values()), own

    lammps = Lammps()
    lammps.run("log none\nunits real\natom_modify map yes\nread_data atoms.data")
    lammps.run(f"pair_style ani/torch\npair_coeff * * {model} H C O\nrun 0 post no")
    first = lammps.forces()
    assert np.abs(first).max() > 0
    for _ in range(100):
        assert np.array_equal(lammps.forces(), first)
        assert not last_graph_was_rewritten()

    operators = torch.library.Library("ani_spy", "DEF")
    operators.define("spy(Tensor values) -> Tensor")
    operators.impl("spy", Spy.apply, "Autograd")
    script(Spied()).save("spied.pt")
    lammps.run("pair_style ani/torch precision double\npair_coeff * * spied.pt H C O\nrun 0 post no")
    assert {stage for stage, _ in seen} == {"forward", "backward"}
    assert not any(any(found.values()) for _, found in seen), seen
    assert settings() == own

    # The same look at the last graph does see the optimiser, when Python runs the model.
    edges = torch.tensor([[0, 1], [1, 0]]), torch.tensor([[1.0, 0, 0], [-1, 0, 0]], dtype=torch.float64)
    module = load(model)
    module(torch.tensor([1, 8]), *edges)
    assert last_graph_was_rewritten()


if __name__ == "__main__":
    main(sys.argv[1])
