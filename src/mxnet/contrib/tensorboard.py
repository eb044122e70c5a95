"""Metrics as TensorBoard's curves."""

from mxnet.callback import BatchEndParam


class LogMetricsCallback:
    """A batch or evaluation callback for ``fit`` that writes each metric by epoch. It needs ``tensorboard``."""

    def __init__(self, logging_dir: str, prefix: str | None = None) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self.prefix, self.summary_writer = prefix, SummaryWriter(logging_dir)

    def __call__(self, param: BatchEndParam) -> None:
        for name, value in param.eval_metric.get_name_value() if param.eval_metric is not None else ():
            tag = name if self.prefix is None else f"{self.prefix}-{name}"
            self.summary_writer.add_scalar(tag, value, global_step=param.epoch)
