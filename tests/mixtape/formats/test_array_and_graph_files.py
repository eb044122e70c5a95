import json
import os
import random
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

ROUNDS = int(os.environ.get("MUTATION_ROUNDS", 1500))
DAMAGE = {
    "empty": b"",
    "LFS": b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 4\n",
    "HTML": b"<!DOCTYPE html><html>404</html>",
}


def arrays():
    table = np.float32([[0, 2, 0], [0, 0, 0], [4, 0, 5]])
    dense = {name: nd.array(table, dtype=name) for name in ("float16", "float32", "float64", "uint8", "int32", "int64")}
    return {**dense, "csr": nd.array(table).tostype("csr"), "rows é": nd.array(table).tostype("row_sparse")}


def saved(save, *args):
    with tempfile.TemporaryDirectory() as folder:
        save(os.path.join(folder, "file"), *args)
        return Path(folder, "file").read_bytes()


def graph():
    x = mx.sym.Convolution(mx.sym.var("x", lr_mult=2), kernel=(3, 3), num_filter=2, name="conv")
    x = mx.sym.split(mx.sym.BatchNorm(x, name="bn"), num_outputs=2, name="split")
    return mx.sym.contrib.foreach(lambda row, state: (row * state, state), x[0], mx.sym.sum(x[1], axis=0))[0]


def test_our_array_file_is_the_originals_byte_for_byte(original):
    original(saved(nd.save, arrays()))


def test_a_graph_from_the_original_keeps_its_inputs_and_shapes(original):
    loaded = mx.sym.load_json(original.keep(lambda: graph().tojson()))
    original([loaded.list_arguments(), loaded.list_auxiliary_states(), loaded.infer_shape(x=(2, 1, 5, 5))])


@pytest.mark.api("2.0")
def test_parameters_from_the_second_version_load(original, tmp_path):
    def parameters():
        return saved(lambda path: mx.npx.savez(path, w=mx.np.array([[1, 2]]), scalar=mx.np.array(3))).hex()

    (tmp_path / "p").write_bytes(bytes.fromhex(original.keep(parameters)))
    assert {name: x.tolist() for name, x in mx.npx.load(str(tmp_path / "p")).items()} == {"w": [[1, 2]], "scalar": 3}


def test_arrays_come_back_whole(tmp_path):
    with mx.np_shape():
        values = {**arrays(), "scalar": nd.array(3), "nothing": nd.empty((0, 2)), "bool": nd.ones(2, dtype="bool")}
        values |= {stype: nd.zeros((2, 3), stype=stype) for stype in ("csr", "row_sparse")}
        nd.save(tmp_path / "ü.params", values)
        for name, loaded in nd.load(tmp_path / "ü.params").items():
            assert (loaded.stype, loaded.dtype, loaded.shape) == (
                values[name].stype,
                values[name].dtype,
                values[name].shape,
            )
            assert (loaded.asnumpy() == values[name].asnumpy()).all()


@pytest.mark.parametrize("load", [nd.load, mx.sym.load])
@pytest.mark.parametrize("cause", [*DAMAGE, "truncated"])
def test_a_damaged_file_is_named_with_the_cause(load, cause, tmp_path):
    whole = saved(nd.save, arrays()) if load is nd.load else graph().tojson().encode()
    (tmp_path / "model").write_bytes(DAMAGE.get(cause, whole[:-9]))
    with pytest.raises(mx.MXNetError, match=f"model.*{cause}"):
        load(tmp_path / "model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda node: node.update(op="Convolutoin"), "Did you mean 'Convolution'"),
        (lambda node: node["inputs"][0].__setitem__(0, 9), "a cycle or a dangling input"),
        (lambda node: node["inputs"].pop(), "takes 3 inputs"),
        (lambda node: node["attrs"].update(kernel="__import__('os')"), "kernel must be"),
    ],
)
def test_a_bad_node_is_named(change, message):
    document = json.loads(graph().tojson())
    change(next(node for node in document["nodes"] if node["name"] == "conv"))
    with pytest.raises(mx.MXNetError, match=rf"\(conv\).*{message}"):
        mx.sym.load_json(json.dumps(document))


def test_a_file_of_another_kind_is_told_apart(tmp_path):
    nd.save(tmp_path / "arrays", arrays())
    graph().save(tmp_path / "graph")
    with zipfile.ZipFile(tmp_path / "archive", "w") as archive:
        archive.writestr("data.pkl", "")
    (tmp_path / "page-model.json").write_bytes(DAMAGE["HTML"])
    for load, name, cause in [
        (mx.sym.load, "arrays", "it is an array file"),
        (nd.load, "graph", "it looks like JSON"),
        (nd.load, "archive", "a ZIP archive of other things"),
        (mx.gluon.Block().load, "page", "HTML"),
    ]:
        with pytest.raises(mx.MXNetError, match=f"{name}.*{cause}"):
            load(tmp_path / name)


def test_a_graph_as_an_editor_saves_it(tmp_path):
    (tmp_path / "g").write_bytes(b"\xef\xbb\xbf" + graph().tojson().replace("\n", "\r\n").encode())
    assert mx.sym.load(tmp_path / "g").list_arguments() == graph().list_arguments()


def test_a_failed_save_keeps_the_earlier_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    nd.save(tmp_path / "p", [nd.ones(1)])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"cannot save .*p: No space"):
        nd.save(tmp_path / "p", [nd.zeros(1)])
    assert os.listdir(tmp_path) == ["p"] and nd.load(tmp_path / "p")[0].asscalar() == 1


def mutations(contents, pieces):
    rng = random.Random(0)
    for _ in range(ROUNDS):
        mutant = bytearray(rng.choice(contents))
        for _ in range(rng.randint(1, 3)):
            at, piece = rng.randrange(len(mutant) + 1), rng.choice([*pieces, bytes([rng.randrange(256)])])
            mutant[at : at + rng.choice([len(piece), len(piece), 0, 3])] = piece
        yield bytes(mutant)


def check_only_our_errors(load, mutants):
    refused = 0
    for mutant in mutants:
        try:
            load(mutant)
        except mx.MXNetError:
            refused += 1
    print(f"{refused} of {ROUNDS} refused")
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("kind", ["params", "npz"])
def test_a_mutated_array_file_loads_or_gives_our_error(kind):
    content = saved(nd.save, arrays()) if kind == "params" else saved(mx.npx.savez, mx.np.ones((2, 2)), arrays()["csr"])
    pieces = [b"\x00", b"\x01", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f"]
    check_only_our_errors(nd.load_frombuffer, mutations([content], pieces))


NUMBERS = [b"0", b"9", b"-", b"[", b"1e999", b"None", b"99999999999"]


def test_a_mutated_graph_file_loads_or_gives_our_error():
    from mixtape.formats import symbol_json

    loops = (Path(__file__).parents[2] / "recorded" / "files" / "loops-symbol.json").read_bytes()
    check_only_our_errors(symbol_json.loads, mutations([graph().tojson().encode(), loops], NUMBERS))


def test_a_mutated_attribute_of_any_operator_loads_or_gives_our_error():
    from op_cases import all_cases

    from mixtape.core.attributes import as_text

    rng, cases = random.Random(0), [case for case in all_cases() if isinstance(case.attrs, dict) and case.attrs]
    texts = sorted({as_text(value).encode() for case in cases for value in case.attrs.values()})

    def load(text):
        case = rng.choice(cases)
        attrs = {name: as_text(value) for name, value in case.attrs.items()}
        attrs[rng.choice(list(attrs))] = text.decode("latin-1")
        node = {"op": case.op, "name": "node", "attrs": attrs, "inputs": [[0, 0, 0]] * len(case.inputs)}
        mx.sym.load_json(json.dumps({"nodes": [{"op": "null", "name": "x"}, node], "heads": [[1, 0, 0]]}))

    check_only_our_errors(load, mutations(texts, [*NUMBERS, b"", b"(", b")", b",", b"L", b"nan", b"9" * 400]))


@pytest.mark.parametrize(
    ("op", "attrs", "expected"),
    [
        ("_npi_mean", {"axis": "[1]", "dtype": "float32", "initial": "None", "keepdims": "0"}, [1.22]),
        ("sort", {"axis": "-1", "is_ascend_s": "0"}, [[2.11, 0.33]]),
        ("_npi_around", {"decimal": "1"}, [[0.3, 2.1]]),
        ("_npi_arange", {"ctx": "cpu(0)", "infer_range": "0", "repeat": "1", "start": "0", "stop": "2"}, [0, 1]),
    ],
)
def test_attributes_as_mxnet_2_writes_them(op, attrs, expected):
    node = {"op": op, "name": "node", "attrs": attrs, "inputs": [] if "stop" in attrs else [[0, 0, 0]]}
    sym = mx.sym.load_json(json.dumps({"nodes": [{"op": "null", "name": "x", "inputs": []}, node], "heads": [[1, 0]]}))
    (result,) = sym.eval(**dict.fromkeys(sym.list_arguments(), nd.array([[0.33, 2.11]])))
    np.testing.assert_allclose(result.asnumpy(), expected, 1e-6)


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
@pytest.mark.parametrize("stale", [0, 1, 7])
def test_a_sparse_array_saved_while_pending_loads(stype, stale, original):
    array = arrays()["float32"].tostype(stype)
    nd.waitall()
    content = bytearray(saved(nd.save, [array]))
    content[36] = stale  # the number of values or rows, as it was before the array was ready
    original(nd.load_frombuffer(bytes(content))[0].asnumpy())


def test_sparse_arrays_saved_with_unsorted_indices_load(original):
    def unsorted():
        csr = nd.sparse.csr_matrix(([1, 2, 3, 4], [2, 0, 1, 0], [0, 2, 2, 4]), shape=(3, 3))
        rows = nd.sparse.row_sparse_array(([[1, 2], [3, 4]], [2, 0]), shape=(3, 2))
        nd.waitall()
        return saved(nd.save, [csr, rows]).hex()

    original([array.asnumpy() for array in nd.load_frombuffer(bytes.fromhex(original.keep(unsorted)))])


def one_node(op, attrs, version=10901, inputs=("x",)):
    nodes = [{"op": "null", "name": name, "inputs": []} for name in inputs]
    nodes.append({"op": op, "name": "node", "attr": attrs, "inputs": [[n, 0, 0] for n in range(len(inputs))]})
    document = {"nodes": nodes, "arg_nodes": list(range(len(inputs))), "heads": [[len(inputs), 0, 0]]}
    return mx.sym.load_json(json.dumps(document | ({"attrs": {"mxnet_version": ["int", version]}} if version else {})))


def test_spellings_of_attributes(original):
    cases = [("sum", {"axis": "1", "keepdims": text}) for text in ("TRUE", "tRuE", "FALSE")]
    cases += [("_mul_scalar", {"scalar": text}) for text in ("1.0f", "2F", "1e-1f", "3.f", "2e+", "nan(1)", "-INF")]
    cases += [("softmax", {"use_length": "FALSE"})]
    original([one_node(*case).eval(x=nd.array([[1, 2]]))[0] for case in cases])


@pytest.mark.parametrize("version", [None, 903, 904, 905])
def test_old_graphs_are_upgraded(version, original):
    x = nd.array([[1, 5, 2], [9, 0, 3]])
    for op in ("argmax", "argmin"):
        loaded = one_node(op, {"axis": "-1"}, version)
        original([loaded.eval(x=x)[0], mx.sym.load_json(loaded.tojson()).eval(x=x)[0]])
    notes = one_node("BatchNorm", {}, version, ["x", "gamma", "beta", "mean", "var"]).attr_dict()
    original([json.loads(notes.get(name, {}).get("__init__", "[]")) for name in ("mean", "var")])


def test_the_oldest_graphs_may_leave_inputs_out(original):
    original(one_node("FullyConnected", {"num_hidden": "2"}, None).list_arguments())


def test_file_addresses(tmp_path):
    mx.model.save_checkpoint(f"file://{tmp_path}/a%20b", 1, graph(), {"w": nd.ones(1)}, {})
    assert sorted(os.listdir(tmp_path)) == ["a%20b-0001.params", "a%20b-symbol.json"]
    assert mx.model.load_checkpoint(f"file://localhost{tmp_path}/a%20b", 1)[1]["w"].asscalar() == 1
    with pytest.raises(mx.MXNetError, match="s3://bucket/w: only local files"):
        nd.save("s3://bucket/w", [])


def test_a_save_respects_a_files_permissions(tmp_path, monkeypatch):
    from mixtape.formats import files

    (tmp_path / "p").touch(0o600)
    with files.replacing(tmp_path / "p") as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
    monkeypatch.setattr(os, "access", lambda *arguments: False)  # the superuser may write to anything
    with pytest.raises(OSError, match="p: it is write-protected"):
        nd.save(tmp_path / "p", [])
