import pytest

from mxnet import lr_scheduler

SCHEDULES = {
    "FactorScheduler": (3, 0.5, 0.1),
    "MultiFactorScheduler": ([2, 7, 8], 0.5),
    "PolyScheduler": (12,),
    "CosineScheduler": (12,),
}


@pytest.mark.parametrize("warmup", [{}, {"warmup_steps": 4}, {"warmup_steps": 4, "warmup_begin_lr": 0.2}])
@pytest.mark.parametrize("name", SCHEDULES)
def test_rates(name, warmup, original):
    for updates in (range(16), (1, 10, 10)):
        scheduler = getattr(lr_scheduler, name)(*SCHEDULES[name], base_lr=1.0, **warmup)
        original([float(scheduler(update)) for update in updates], rtol=1e-12, atol=1e-12)


def test_a_constant_warm_up_and_a_final_rate(original):
    scheduler = lr_scheduler.PolyScheduler(6, 1.0, 3, 0.1, 2, 0.5, "constant")
    original([scheduler(update) for update in range(8)])


@pytest.mark.parametrize("arguments", [([3, 2],), ([],), ([1], 2), ([1], 1, 0.1, -1), ([1], 1, 0.1, 1, 0, "cubic")])
def test_bad_arguments(arguments):
    with pytest.raises(ValueError):
        lr_scheduler.MultiFactorScheduler(*arguments)


def test_a_change_of_rate_is_logged(caplog, original):
    caplog.set_level("INFO")
    for schedule in (lr_scheduler.FactorScheduler(2, 0.5), lr_scheduler.MultiFactorScheduler([1], 0.5)):
        list(map(schedule, range(4)))
    original(caplog.messages)
