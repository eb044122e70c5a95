"""Loggers with lines in the style of glog."""

import logging
from logging import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING

__all__ = ["CRITICAL", "DEBUG", "ERROR", "INFO", "NOTSET", "WARNING", "getLogger", "get_logger"]

_LINE = "%(levelname).1s%(asctime)s %(process)d %(pathname)s:%(funcName)s:%(lineno)d] %(message)s"
_configured: set[str] = set()


def get_logger(
    name: str | None = None, filename: str | None = None, filemode: str | None = None, level: int = WARNING
) -> logging.Logger:
    """Return a logger. The first call with a name makes it write to ``filename``, or to standard error."""
    logger = logging.getLogger(name)
    if name is not None and name not in _configured:
        handler = logging.FileHandler(filename, filemode or "a", "utf-8") if filename else logging.StreamHandler()
        handler.setFormatter(logging.Formatter(_LINE, "%m%d %H:%M:%S"))
        logger.addHandler(handler)
        logger.setLevel(level)
        _configured.add(name)
    return logger


getLogger = get_logger
