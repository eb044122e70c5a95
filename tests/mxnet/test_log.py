import re

import mxnet as mx


def test_a_logger_gets_one_handler(tmp_path):
    for _ in range(2):
        logger = mx.log.get_logger("test_log", tmp_path / "log", level=mx.log.INFO)
    logger.info("hello")
    logger.handlers[0].close()
    assert re.fullmatch(r"I\d{4} [\d:]{8} \d+ .*\] hello\n", (tmp_path / "log").read_text())
