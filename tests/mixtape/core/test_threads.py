import os
import subprocess
import sys

import pytest

FORKS = """
import os, torch, mxnet as mx
torch.set_num_threads(2)

def threads_of_a_child():
    if not (child := os.fork()):
        os._exit(torch.get_num_threads() * int(mx.nd.ones(2**20).sum().asscalar() == 2**20))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

before = threads_of_a_child(), threads_of_a_child()
mx.nd.ones(2**20).sum()
print(*before, threads_of_a_child(), threads_of_a_child(), int(mx.nd.ones(2**20).sum().asscalar()))
"""


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="only Linux tells whether threads have run")
def test_a_child_keeps_its_threads_if_its_parent_has_used_none():
    done = subprocess.run([sys.executable, "-c", FORKS], capture_output=True, text=True, timeout=120, check=True)
    assert done.stdout.split() == ["2", "2", "1", "1", "1048576"]
