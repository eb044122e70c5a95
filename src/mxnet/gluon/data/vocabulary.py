"""Numbering tokens."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from mixtape.core.errors import ArgumentError


class Vocabulary:
    """Numbers the unknown token 0, then the reserved ones, and then a counter's, from the most frequent down."""

    def __init__(
        self,
        counter: Mapping[Any, int] | None = None,
        most_freq_count: int | None = None,
        min_freq: int = 1,
        unknown_token: Any = "<unk>",
        reserved_tokens: Sequence[Any] | None = None,
    ) -> None:
        special = [unknown_token, *(reserved_tokens or ())]
        if len(set(special)) < len(special) or min_freq < 1:
            raise ArgumentError("the unknown and reserved tokens must all differ, and min_freq must be positive")
        counts = (counter or {}).items()
        ranked = sorted((-count, token) for token, count in counts if count >= min_freq and token not in special)
        self.unknown_token, self.reserved_tokens = unknown_token, None if reserved_tokens is None else special[1:]
        self.idx_to_token = special + [token for _, token in ranked[:most_freq_count]]
        self.token_to_idx = {token: index for index, token in enumerate(self.idx_to_token)}

    def __len__(self) -> int:
        return len(self.idx_to_token)

    def to_indices(self, tokens: Any) -> Any:
        """Look up a token, or a list of them."""
        if isinstance(tokens, list):
            return [self.token_to_idx.get(token, 0) for token in tokens]
        return self.token_to_idx.get(tokens, 0)

    def to_tokens(self, indices: Any) -> Any:
        """Look up a number, or a list of them."""
        if isinstance(indices, list):
            return list(map(self.to_tokens, indices))
        if not isinstance(indices, Integral) or not 0 <= int(indices) < len(self):
            raise ValueError(f"there is no token {indices} among {len(self)}")
        return self.idx_to_token[indices]
