import json

import pytest


@pytest.fixture
def mixtape(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder. Returns what it printed, which with --json is parsed."""
    from mixtape_cli import main  # not at the top, as the originals' interpreters load this file too

    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        assert main(line.split()) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else out + err

    return run
