"""No recorded value goes unused."""

import json

import pytest
from oracle import RECORDED, Original, Recordings

# The folders whose files all belong to one test module. Any other file is named as its module is.
OWNERS = {"operators": "mixtape/ops/test_against_originals"}


def test_each_recording_has_its_test(collected):
    orphans = []
    for path in sorted(RECORDED.rglob("*.json")):
        name = path.relative_to(RECORDED).with_suffix("").as_posix()
        if name.startswith("files/"):  # whole files that an earlier version wrote
            continue
        module = OWNERS.get(name.partition("/")[0], name)
        if not (RECORDED.parent / f"{module}.py").exists():
            orphans.append(name)
        elif module in collected:
            orphans += [f"{name}: {test}" for test in json.loads(path.read_text()) if test not in collected[module]]
    assert orphans == []


def test_a_value_that_is_left_over_fails():
    recordings = Recordings(recording=False)
    recordings.file("nowhere")["test"] = [1, 2]
    check = Original(recordings, "nowhere", "test")
    check(1)
    with pytest.raises(AssertionError, match="used 1 of 2"):
        check.check_consumed()
    check(2)
    check.check_consumed()
