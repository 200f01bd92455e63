from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILES = ROOT / "unittest/python/files"
SAMPLES = ROOT / "unittest/io/samples"
CASE_MODELS = ROOT / "unittest/reference/models"  # the engines' tests check these against TorchANI's values
