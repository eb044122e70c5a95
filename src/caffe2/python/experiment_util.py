"""Logging a training run as lines of comma-separated values."""

import abc
import datetime
import logging
import socket
import time
from collections.abc import Mapping, Sequence

logger = logging.getLogger(__name__)


class ExternalLogger(abc.ABC):
    """A further place to which a ModelTrainerLog writes."""

    @abc.abstractmethod
    def set_runtime_args(self, runtime_args: Mapping[str, object]) -> None:
        """Take the run's settings."""

    @abc.abstractmethod
    def log(self, log_dict: Mapping[str, object]) -> None:
        """Take one line's values."""


class ModelTrainerLog:
    """Writes ``<expname>_<date>_<time>.log``, which starts with ``runtime_args``."""

    def __init__(
        self, expname: str, runtime_args: object, external_loggers: Sequence[ExternalLogger] | None = None
    ) -> None:
        self.experiment_id = f"{expname}_{datetime.datetime.now():%Y%m%d_%H%M%S}"
        self.filename, self.external_loggers = f"{self.experiment_id}.log", list(external_loggers or ())
        self.logstr(f"# {runtime_args}")
        self.headers: list[str] | None = None
        self.start_time = self.last_time = time.time()
        self.last_input_count = 0
        for external in self.external_loggers:
            settings = runtime_args if isinstance(runtime_args, Mapping) else vars(runtime_args)
            external.set_runtime_args(
                {**settings, "experiment_id": self.experiment_id, "hostname": socket.gethostname()}
            )

    def logstr(self, str: str) -> None:
        """Append a line."""
        with open(self.filename, "a", encoding="utf-8") as file:
            print(str, file=file)
        logger.info(str)

    def log(self, input_count: int, batch_count: int, additional_values: Mapping[str, object]) -> None:
        """Append the times, the counts of inputs and batches so far, the speed, and further values by their names."""
        now, inputs = time.time(), input_count - self.last_input_count
        spent = now - self.last_time
        values: dict[str, object] = {"time_spent": spent, "cumulative_time_spent": now - self.start_time}
        values |= {"input_count": inputs, "cumulative_input_count": input_count, "cumulative_batch_count": batch_count}
        values |= {"inputs_per_sec": inputs / spent if spent > 0 else 0.0, **dict(sorted(additional_values.items()))}
        self.last_time, self.last_input_count = now, input_count
        if self.headers is None:
            self.headers = list(values)
            self.logstr(",".join(self.headers))
        self.logstr(",".join(map(str, values.values())))
        for external in self.external_loggers:
            try:
                external.log(values)
            except Exception:  # which must not end the training
                logger.exception("an external logger failed")
