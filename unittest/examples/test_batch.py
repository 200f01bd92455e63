"""The batch scripts, run without Slurm and on the CPU."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from our_warnings import warnings_of_ours


@pytest.fixture
def start(root):
    def start(folder, script, steps, *arguments):
        shutil.copytree(root / "examples/batch", folder, dirs_exist_ok=True)
        data = root / "examples/active-learning/dipeptide.data"
        text = Path(folder, "in.batch").read_text().replace("H O", "H C N O")  # a molecule is quicker than water
        Path(folder, "in.batch").write_text(text)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")}
        environment |= {"LMP": str(root / "build/lmp"), "DEVICE": "cpu", "RANKS": "2", "OMP_NUM_THREADS": "1"}
        command = [f"./{script}", "-var", "data", f'"{data}"', "-var", "steps", str(steps), *arguments]
        return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)

    return start


def ending(job, status=0):
    output = job.communicate(timeout=120)[0]
    assert job.returncode == status, output
    assert warnings_of_ours(output) == []
    return output.splitlines()[-1]


def last_state(folder, suffix):
    """Step, time, temperature, energy and pressure at the end of the latest log."""
    log = max(Path(folder).glob(f"log.*[0-9][0-9]{suffix}")).read_text()
    return [float(value) for value in re.findall(r"(.*)\nLoop time", log)[-1].split()]


@pytest.mark.parametrize("script", ["cpu.sbatch", "gpu.sbatch", "replicas.sbatch"])
def test_a_stopped_job_resumes_where_it_was(start, script):
    replicas = [".0", ".1"] if script == "replicas.sbatch" else [""]
    job = start("broken", script, 10**6, "-var", "checkpoint", "10")
    while job.poll() is None and len(list(Path("broken").glob("*.restart"))) < len(replicas):
        time.sleep(0.005)
    job.send_signal(signal.SIGUSR1)
    assert ending(job) == "Not finished: run this again to resume."
    stopped = [last_state("broken", replica)[0] for replica in replicas]
    steps = int(max(stopped)) + 20

    assert ending(start("broken", script, steps)) == "Finished."
    assert ending(start("whole", script, steps)) == "Finished."
    for number, replica in enumerate(replicas):
        assert Path(f"broken/trajectory.{number}.{stopped[number]:010.0f}.lammpstrj").exists()
        assert last_state("broken", replica)[:4] == pytest.approx(last_state("whole", replica)[:4], abs=0.05)
    assert len({last_state("whole", replica)[2] for replica in replicas}) == len(replicas)


def test_a_failure_is_passed_on(start):
    assert "Finished" not in ending(start("run", "cpu.sbatch", "many"), status=1)


@pytest.fixture
def on_a_gpu_node(root, stand_in):
    """Runs a script among stand-ins for Slurm and LAMMPS, and gives the task's GPUs and arguments."""
    stand_in("srun", 'while [ "${1#--}" != "$1" ]; do shift; done; CUDA_VISIBLE_DEVICES=3 exec "$@"')
    stand_in("lmp-ani", 'echo "GPUs: ${CUDA_VISIBLE_DEVICES-all}; $*"')
    shutil.copytree(root / "examples/batch", "job")

    def run(script, **settings):
        environment = {"PATH": os.environ["PATH"], "TMPDIR": os.getcwd(), "SLURM_JOB_ID": "1"} | settings
        return subprocess.check_output([f"./{script}"], cwd="job", env=environment, text=True)

    return run


def test_kokkos_is_given_the_gpus_that_each_task_sees(root, on_a_gpu_node):
    count = re.search(r"#SBATCH --gpus-per-node=(\d+)", (root / "examples/batch/gpu.sbatch").read_text())[1]
    assert f"-k on g {count} -sf kk" in on_a_gpu_node("gpu.sbatch", KOKKOS="on", SLURM_GPUS_ON_NODE=count)
    assert "-k on" not in on_a_gpu_node("gpu.sbatch", SLURM_GPUS_ON_NODE=count)


def test_under_mps_a_task_drops_slurms_device_number(on_a_gpu_node, stand_in):
    stand_in("nvidia-cuda-mps-control", "true")
    assert "GPUs: all;" in on_a_gpu_node("replicas.sbatch")
    assert "GPUs: 3;" in on_a_gpu_node("replicas.sbatch", DEVICE="cpu")
