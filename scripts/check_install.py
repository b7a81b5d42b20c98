"""Install ranklens as users do, in clean environments outside the checkout.

From the git URL it gets the newest dependencies. From the wheel it gets the oldest that
pyproject.toml allows, and must pass the tests with them.
"""

import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(folder: Path, *command: object) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True)


def install_and_try(folder: Path, *requirements: object) -> Path:
    """Make an environment, run the demo in it, and give its Python."""
    venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    run(folder, python, "-m", "pip", "install", "-q", *requirements)
    demo = [folder / "bin" / "ranklens", "demo", "--out", "report.html"]
    printed = subprocess.check_output(demo, cwd=folder, text=True)
    page = (folder / "report.html").read_text("utf-8")
    if not printed.startswith("Multiple imputation") or "<svg" not in page:
        raise SystemExit(f"The demo from {requirements[0]} is incomplete.")
    print(f"The demo works from {requirements[0]}", flush=True)
    return python


def main(scratch: Path) -> None:
    install_and_try(scratch / "git", f"git+{ROOT.as_uri()}")
    run(scratch, sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    (wheel,) = (scratch / "dist").glob("*.whl")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    bounds = [*project["dependencies"], *project["optional-dependencies"]["dask"]]
    oldest = scratch / "oldest.txt"
    oldest.write_text("\n".join(bound.replace(">=", "==") for bound in bounds))
    python = install_and_try(scratch / "wheel", wheel, "-c", oldest)
    run(scratch, python, "-m", "pip", "install", "-q", f"{wheel}[dev]", "-c", oldest)
    run(ROOT, python, "-m", "pytest", "-q", "-n", "auto", "tests")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
