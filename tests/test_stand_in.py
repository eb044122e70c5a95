"""With the stand-in installed, pip leaves mixtape's files alone. The index is a folder of made-up wheels."""

import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest
from scripts import ROOT

OFFLINE = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "PYTHONPATH"))}
OFFLINE |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *arguments], env=OFFLINE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def make_wheel(folder, name, version, files, requires=()):
    info = f"{name}-{version}.dist-info"
    header = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = files | {
        f"{info}/METADATA": header + "".join(f"Requires-Dist: {each}\n" for each in requires),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for member, text in {**files, f"{info}/RECORD": "".join(f"{each},,\n" for each in files)}.items():
            wheel.writestr(member, text)
    return path


def build_stand_in(folder):
    source = shutil.copytree(ROOT / "stand-in", folder / "source")
    pip("wheel", "--no-build-isolation", "--no-deps", "--wheel-dir", folder, source)
    (wheel,) = folder.glob("mxnet-1.9.1-*.whl")
    assert all(name.startswith("mxnet-1.9.1.dist-info/") for name in zipfile.ZipFile(wheel).namelist())
    assert b"Requires-Dist: mixtape-dl" in zipfile.ZipFile(wheel).read("mxnet-1.9.1.dist-info/METADATA")
    return wheel


@pytest.mark.parametrize(("stand_in", "left"), [(True, "mixtape"), (False, "the original")])
def test_a_library_that_requires_mxnet(stand_in, left, tmp_path):
    ours = [make_wheel(tmp_path / "clone", "mixtape_dl", "0.1.0", {"mxnet/__init__.py": "mixtape"})]
    ours += [build_stand_in(tmp_path / "clone")] if stand_in else []
    make_wheel(tmp_path / "index", "mxnet", "1.9.1", {"mxnet/__init__.py": "the original"})
    make_wheel(tmp_path / "index", "library", "1.0", {"library.py": ""}, ["mxnet>=1.5,<2"])
    venv.create(environment := tmp_path / "environment", symlinks=os.name != "nt")
    install = "--python", environment, "install", "--no-compile", "--find-links", tmp_path / "index"
    pip(*install, *ours)
    pip(*install, "library")
    (library,) = {path.resolve() for path in environment.rglob("library.py")}
    assert (library.parent / "mxnet" / "__init__.py").read_text() == left


def test_the_readme_installs_it():
    assert "pip install . ./stand-in" in (ROOT / "README.md").read_text("utf-8")
