"""The simulated GPU objects to what a real one would."""

import multiprocessing

import pytest
import torch

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("simulator")]


def ones(*shape, device="cuda", **options):
    return torch.ones(shape, device=device, **options)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: ones(2) + torch.ones(2), "same device"),
        (lambda: ones(2) + ones(2, device="cuda:1"), "same device"),
        (lambda: torch.ones(()).add_(ones()), "same device"),
        (lambda: ones(2).numpy(), "can't convert"),
        (lambda: ones(2, 2, dtype=torch.int32) @ ones(2, 2, dtype=torch.int32), "not implemented for"),
        (lambda: torch.histogram(ones(3), 2), "Could not run"),
    ],
)
def test_mistakes_are_refused(mistake, message):
    with pytest.raises((RuntimeError, TypeError), match=message):
        mistake()


def test_results_and_gradients_stay_on_their_device():
    x = ones(3, device="cuda:1", requires_grad=True)
    y = (x[1:] * torch.tensor(2.0)).cpu()
    y.sum().backward()
    assert (y.device.type, x.grad.device, x.grad.tolist()) == ("cpu", torch.device("cuda:1"), [0, 2, 2])


def test_waits_are_counted(simulator):
    x, pinned = ones(3), torch.ones(3).pin_memory()
    waiting = [x.tolist, x.nonzero, x[0].item, lambda: x[x > 0], lambda: x[[0, 1]], lambda: x.new_tensor([1])]
    free = [x.sort, lambda: x.where(x > 0, 1), lambda: pinned.to("cuda", non_blocking=True), lambda: x[x.long()]]
    for action in [*waiting, pinned.cuda, *free]:
        with simulator.watch() as seen:
            action()
        assert seen.waits.total() == (action not in free)


def test_a_stream_must_wait_for_what_another_writes():
    side = torch.cuda.Stream()
    with torch.cuda.stream(side):
        x = ones(2) * 2
    with pytest.raises(RuntimeError, match="another stream"):
        x + 1
    torch.cuda.current_stream().wait_stream(side)
    assert (x + 1).tolist() == [3, 3]


def test_a_forked_process_cannot_use_the_device():
    def child():
        with pytest.raises(RuntimeError, match="forked subprocess"):
            ones(1)

    ones(1)
    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode == 0


def test_a_graph_computes_only_when_it_is_replayed():
    x, count, graph = ones(2, requires_grad=True), ones(1), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        (grad,) = torch.autograd.grad(x[:1].square().sum(), x)
        noise = torch.rand(4, device="cuda")
        count += 1
    assert grad.isnan().all() and count.tolist() == [1]
    drawn = []
    for value in (3, 4):
        x.data.fill_(value)
        graph.replay()
        drawn.append(noise.tolist())
        assert grad.tolist() == [2 * value, 0] and count.tolist() == [value - 1]
    assert drawn[0] != drawn[1]
    with pytest.raises(RuntimeError, match="capturing"), torch.cuda.graph(torch.cuda.CUDAGraph()):
        count.item()
