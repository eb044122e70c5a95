from collections import OrderedDict, namedtuple

import pytest

from mxnet import nd, sym
from mxnet._calls import trees

Pair = namedtuple("Pair", "left right")
A, B = nd.ones(1), nd.zeros(1)


class States(list):
    pass


@pytest.mark.parametrize("args", [(A,), (A, [A, B]), (A, None, [], [B]), (A, (A, B)), (A, [[B]]), (A, [None]), (A, 1)])
def test_the_short_way_for_a_call_agrees_with_the_walk(args):
    (quick, structure), (walked, expected) = trees.flatten_call(args, {}), trees.flatten((args, {}))
    assert list(map(id, quick)) == list(map(id, walked))
    assert structure == expected and hash(structure) == hash(expected)


def test_a_nest_is_rebuilt_around_other_leaves():
    leaves, structure = trees.flatten([Pair(A, None), OrderedDict(k=(B, "text")), States([A])])
    assert len(leaves) == 3 and trees.constants(structure) == [None, "text"]
    rebuilt = trees.rebuild(structure, "xyz")
    assert rebuilt == [Pair("x", None), OrderedDict(k=("y", "text")), ["z"]] and rebuilt[0].left == "x"
    assert trees.outline(structure) == [[0, -1], [[0, -1]], [0]]


def test_constants_that_are_equal_differ_by_type():
    assert len({trees.flatten([A, value])[1] for value in (1, 1.0, True, 1)}) == 3


def test_a_group_counts_as_a_list():
    leaves, structure = trees.flatten(sym.Group([sym.var("a"), sym.var("b")]))
    assert [leaf.name for leaf in leaves] == ["a", "b"]
    assert structure == trees.from_outline(2) == trees.flatten([A, B])[1]
