import pytest
import torch

from mixtape.compile.backends.native import Native, bands, kernels, llvm, optimizer, packing, products, regions, tables
from mixtape.compile.backends.native.executable import Executable


@pytest.fixture
def passes_run(monkeypatch):
    """A list that gets, for each native pass, whether it succeeded."""
    outcomes, run = [], Executable._run

    def noted(*arguments):
        results = run(*arguments)
        outcomes.append(results is not None)
        return results

    monkeypatch.setattr(Executable, "_run", noted)
    return outcomes


@pytest.fixture
def native(monkeypatch, passes_run):
    """The same, with every graph compiled at its first call, however small."""
    monkeypatch.setattr(Native, "earliest", 1)
    monkeypatch.setattr(Native, "calls_needed", lambda self: 1)
    monkeypatch.setattr(regions, "FEWEST_NODES", 1)
    return passes_run


@pytest.fixture(params=[(16, 32), (64, 32)], ids=["as for ARM", "as for AVX-512"])
def other_vectors(request, monkeypatch):
    """Write code for another processor's registers. LLVM makes it run on this one."""
    other = llvm.processor()._replace(vector_bytes=request.param[0], registers=request.param[1])
    for module in (llvm, products):
        monkeypatch.setattr(module, "processor", lambda: other)
    products.best_tile.cache_clear()
    yield
    products.best_tile.cache_clear()
    packing._cycles.cache_clear()


@pytest.fixture
def as_if_large(monkeypatch):
    """Treat small kernels as large ones are: transposed in registers, cut into parts and bands, and shared."""
    monkeypatch.setattr(tables, "_SHARED_WORK", 1)
    monkeypatch.setattr(kernels, "_FEWEST_TRANSPOSED", 1)
    monkeypatch.setattr(optimizer, "_LARGE_REDUCTION", 1)
    monkeypatch.setattr(products, "CACHE_BYTES", 1024)
    monkeypatch.setattr(bands, "_FEWEST_BANDS", 2)
    monkeypatch.setattr(bands, "_BANDS_A_THREAD", 0)
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    yield
    torch.set_num_threads(before)
