"""``mixtape doctor``, on installations that are laid out as pip leaves them."""

import base64
import hashlib
import os
import subprocess
import sys

import pytest


def install(folder, name, version, files):
    rows = []
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.append(f"{path},sha256={digest},{len(content)}\n")
    info = folder / f"{name.replace('-', '_')}-{version}.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
    (info / "RECORD").write_text("".join(rows))


@pytest.fixture
def site(tmp_path, monkeypatch):
    install(tmp_path / "site", "mixtape-dl", "0.1.0", {"mxnet/__init__.py": b"ours", "mxnet/base.py": b"ours"})
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site")])
    return tmp_path / "site"


def test_a_whole_installation(mixtape, site):
    import torch

    report = mixtape("doctor --json")
    assert (report["problems"], report["dialect"]) == ([], "1.9.1")
    assert torch.__version__.startswith(report["versions"]["torch"])
    assert len(report["devices"]) == 1 + torch.cuda.device_count()
    assert ("oneDNN path  live" in mixtape("doctor")) == report["onednn"]


def test_the_real_mxnet_laid_over_ours(mixtape, site):
    install(site, "mxnet-cu112", "1.9.1", {"mxnet/__init__.py": b"theirs"})
    (site / "mixtape_dl-0.1.0.dist-info" / "direct_url.json").write_text('{"url": "file:///clone", "dir_info": {}}')
    (found,) = mixtape("doctor --json", 1)["problems"]
    assert "mxnet-cu112 1.9.1" in found["problem"] and "1 of mixtape's files" in found["problem"]
    assert "uninstall -y mxnet-cu112 && " in found["cure"] and "--no-deps file:///clone" in found["cure"]
    assert found["cure"] in mixtape(f"check {site}", 2)


def test_files_that_went_with_the_real_mxnet(mixtape, site):
    (site / "mxnet/base.py").unlink()
    assert "gone, such as mxnet/base.py" in mixtape("doctor", 1)


def test_it_runs_when_mxnet_is_shadowed_and_the_dialect_is_wrong(tmp_path):
    (tmp_path / "mxnet.py").write_text("raise SystemExit(9)")
    line, environment = [sys.executable, "-m", "mixtape", "doctor"], os.environ | {"MIXTAPE_API": "3"}
    done = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "mxnet.py, which is not mixtape's" in done.stdout and "Cure: unset MIXTAPE_API" in done.stdout


@pytest.mark.parametrize(
    ("line", "code"), [("--help", 0), ("convert --help", 0), ("", 2), ("inspect x --shape 0,a", 2)]
)
def test_usage(mixtape, capsys, line, code):
    with pytest.raises(SystemExit) as stop:
        mixtape(line)
    assert stop.value.code == code
    assert "usage: mixtape" in "".join(capsys.readouterr())
