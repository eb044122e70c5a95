"""The WikiText corpora (Merity, Xiong, Bradbury and Socher, 2016), for language models."""

import os
from collections import Counter
from typing import Any

from mixtape.formats.files import PathLike
from mxnet.base import data_dir
from mxnet.gluon.data.dataset import _DownloadedDataset
from mxnet.gluon.data.downloaded import obtain_members
from mxnet.gluon.data.vocabulary import Vocabulary
from mxnet.ndarray._feeding import from_values

_END_OF_LINE = "<eos>"
_SEGMENTS = {"train": "wiki.train.tokens", "validation": "wiki.valid.tokens", "test": "wiki.test.tokens"}


class _WikiText(_DownloadedDataset):
    _namespace: str
    _archive_file: tuple[str, str]

    def __init__(
        self, root: PathLike | None = None, segment: str = "train", vocab: Vocabulary | None = None, seq_len: int = 35
    ) -> None:
        if segment not in _SEGMENTS:
            raise ValueError(f"segment must be one of {', '.join(_SEGMENTS)}, not {segment!r}")
        self._segment, self._vocab, self._seq_len = segment, vocab, seq_len
        super().__init__(os.path.join(data_dir(), "datasets", self._namespace) if root is None else root, None)

    @property
    def vocabulary(self) -> Any:
        """The numbering of the tokens."""
        return self._vocab

    @property
    def frequencies(self) -> Counter[str]:
        """How often each token occurs in this segment."""
        return self._counter

    def _get_data(self) -> None:
        (path,) = obtain_members(self._root, self._namespace, self._archive_file, [_SEGMENTS[self._segment]])
        with open(path, encoding="utf-8-sig") as file:
            lines = list(filter(None, map(str.split, file)))
        self._counter = Counter(token for line in lines for token in line)
        if self._vocab is None:
            self._vocab = Vocabulary(self._counter, reserved_tokens=[_END_OF_LINE])
        numbers = self._vocab.to_indices([token for line in lines for token in (*line, _END_OF_LINE)])
        rows = max(len(numbers) - 1, 0) // self._seq_len
        self._data, self._label = (
            from_values(numbers[start : start + rows * self._seq_len], "int32").reshape((rows, self._seq_len))
            for start in (0, 1)
        )


class WikiText2(_WikiText):
    """Two million tokens. A sample is ``seq_len`` token numbers, and the same moved on by one."""

    _namespace = "wikitext-2"
    _archive_file = "wikitext-2-v1.zip", "3c914d17d80b1459be871a5039ac23e752a53cbe"


class WikiText103(_WikiText):
    """Like WikiText2, with 103 million tokens."""

    _namespace = "wikitext-103"
    _archive_file = "wikitext-103-v1.zip", "0aec09a7537b58d4bb65362fee27650eeaba625a"
