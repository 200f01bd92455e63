"""Writes tiny.info and tiny/: two members for H and O, whose parameters count up in eighths in the order written."""

import bz2
import itertools
import struct
from pathlib import Path

HERE = Path(__file__).resolve().parent
CONSTANTS = """TM = 1
Rcr = 5.2000e+00
Rca = 3.5000e+00
EtaR = [1.6000000e+01]
ShfR = [9.0000000e-01,3.0500000e+00]
Zeta = [3.2000000e+01]
ShfZ = [7.8539816e-01,2.3561945e+00]
EtaA = [8.0000000e+00]
ShfA = [1.1000000e+00]
Atyp = [H,O]
"""
FEATURES = 2 * 2 + 3 * 2
counter = itertools.count(1)


def write_floats(path, count):
    path.write_bytes(struct.pack(f"<{count}f", *(next(counter) / 8 for _ in range(count))))
    return f"FILE:{path.name}[{count}]"


for member, (symbol, width) in itertools.product(range(2), {"H": 3, "O": 2}.items()):
    folder = HERE / f"tiny/train{member}/networks"
    folder.mkdir(parents=True, exist_ok=True)
    text = f"inputsize={FEATURES};\natom_net {symbol} $\n"
    for number, inputs, outputs, activation in [(1, FEATURES, width, 9), (2, width, 1, 6)]:
        weights = write_floats(folder / f"ANN-{symbol}.nnf-l{number}.wparam", inputs * outputs)
        biases = write_floats(folder / f"ANN-{symbol}.nnf-l{number}.bparam", outputs)
        text += f"layer [\nnodes={outputs};\nactivation={activation};\ntype=0;\nblocksize={inputs};\nbtchnorm=0;\n"
        text += f"weights={weights};\nbiases={biases};\n]\n"
    text += "\n $\0"
    (folder / f"ANN-{symbol}.nnf").write_bytes(f"{len(text)}=\n".encode() + bz2.compress(text.encode()))
(HERE / "tiny/constants.params").write_text(CONSTANTS)
(HERE / "tiny/sae_linfit.dat").write_text("H,0=-0.600952980000\nO,1=-75.19446356000\n")
(HERE / "tiny.info").write_text("tiny/constants.params\ntiny/sae_linfit.dat\ntiny/train\n2\n")
