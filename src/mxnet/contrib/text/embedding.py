"""Vectors for tokens, from text files such as GloVe's and fastText's."""

import os
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypedDict, Unpack

import numpy as np

from mixtape.core.errors import ArgumentError, MXValueError, suggestion
from mixtape.core.mode import mode
from mixtape.formats import tables
from mixtape.formats.files import MissingFileError, PathLike
from mxnet import base, ndarray, registry
from mxnet.contrib.text.vocab import Vocabulary
from mxnet.gluon.data.downloaded import obtain_members
from mxnet.ndarray.ndarray import NDArray


def _in_current_semantics(array: NDArray) -> NDArray:
    return array.as_np_ndarray() if mode.np_array else array


class _SpecialTokens(TypedDict, total=False):
    unknown_token: Hashable
    reserved_tokens: Sequence[Hashable] | None


class _MissingVectorsError(MissingFileError, ValueError):
    """A file of vectors does not exist. MXNet raised ValueError for this, so it is one too."""


class _TokenEmbedding(Vocabulary):
    """A vocabulary with a row of ``idx_to_vec`` for each token."""

    idx_to_vec: NDArray
    pretrained_file_names: Sequence[str] = ()

    @property
    def vec_len(self) -> int:
        """The length of a vector."""
        return self.idx_to_vec.shape[1]

    def _load_embedding(
        self, path: PathLike, elem_delim: str, init_unknown_vec: Callable[..., NDArray], encoding: str = "utf8"
    ) -> None:
        if not os.path.isfile(os.path.expanduser(path)):
            raise _MissingVectorsError(f"there is no file of vectors at {path}")
        vectors = tables.read_vectors(os.path.expanduser(path), elem_delim, encoding)
        width = len(next(iter(vectors.values())))
        for token in vectors:
            if token not in self.token_to_idx:
                self.token_to_idx[token] = len(self.idx_to_token)
                self.idx_to_token.append(token)
        if self.unknown_token not in vectors:
            vectors[self.unknown_token] = init_unknown_vec(shape=width).asnumpy()
        zeros = np.zeros(width, "float32")
        self.idx_to_vec = _in_current_semantics(
            ndarray.array(np.stack([vectors.get(t, zeros) for t in self.idx_to_token]))
        )

    def _follow(self, vocabulary: Vocabulary, sources: Sequence["_TokenEmbedding"]) -> None:
        """Take a vocabulary's tokens, each with its vectors from ``sources`` side by side."""
        parts = [source.get_vecs_by_tokens(vocabulary.idx_to_token).as_nd_ndarray() for source in sources]
        self.idx_to_vec = _in_current_semantics(ndarray.concat(*parts, dim=1))
        self.idx_to_token, self.token_to_idx = list(vocabulary.idx_to_token), dict(vocabulary.token_to_idx)
        self.unknown_token, self.reserved_tokens = vocabulary.unknown_token, vocabulary.reserved_tokens

    def get_vecs_by_tokens(self, tokens: Hashable | list, lower_case_backup: bool = False) -> NDArray:
        """Return a token's vector, or a row for each in a list. An unknown token can be tried in lower case."""
        if not isinstance(tokens, list):
            return self.get_vecs_by_tokens([tokens], lower_case_backup)[0]
        if lower_case_backup:
            tokens = [token if token in self.token_to_idx else token.lower() for token in tokens]
        return self.idx_to_vec[np.array(self.to_indices(tokens), "int64")]

    def update_token_vectors(self, tokens: Hashable | list, new_vectors: NDArray) -> None:
        """Replace a token's vector, or those of a list of tokens."""
        tokens = tokens if isinstance(tokens, list) else [tokens]
        if unknown := [token for token in tokens if token not in self.token_to_idx]:
            raise MXValueError(f"there is no token {unknown[0]!r}; the unknown ones share {self.unknown_token!r}")
        if new_vectors.shape[-1:] != (self.vec_len,) or new_vectors.size != len(tokens) * self.vec_len:
            raise ArgumentError(f"new_vectors must have shape {len(tokens), self.vec_len}, not {new_vectors.shape}")
        self.idx_to_vec[np.array(self.to_indices(tokens), "int64")] = new_vectors.reshape((len(tokens), -1))


register = registry.get_register_func(_TokenEmbedding, "embedding_name")
create = registry.get_create_func(_TokenEmbedding, "embedding_name")


def get_pretrained_file_names(embedding_name: str | None = None) -> Any:
    """List one kind of embedding's well-known files or, without a name, those of each kind."""
    kinds = registry.get_registry(_TokenEmbedding)
    names = {name: list(kind.pretrained_file_names) for name, kind in kinds.items()}
    return names if embedding_name is None else names[embedding_name.lower()]


class CustomEmbedding(_TokenEmbedding):
    """Vectors from a file with a token and its numbers on each line. Further arguments are ``Vocabulary``'s.

    With a ``vocabulary``, it holds that one's tokens. A token that the file lacks gets ``init_unknown_vec(shape=)``.
    """

    def __init__(
        self,
        pretrained_file_path: PathLike,
        elem_delim: str = " ",
        encoding: str = "utf8",
        init_unknown_vec: Callable[..., NDArray] = ndarray.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Unpack[_SpecialTokens],
    ) -> None:
        super().__init__(**kwargs)
        self._load_embedding(pretrained_file_path, elem_delim, init_unknown_vec, encoding)
        if vocabulary is not None:
            self._follow(vocabulary, [self])


class _Pretrained(CustomEmbedding):
    _default_file: str

    def __init__(
        self,
        pretrained_file_name: str | None = None,
        embedding_root: PathLike | None = None,
        init_unknown_vec: Callable[..., NDArray] = ndarray.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Unpack[_SpecialTokens],
    ) -> None:
        name, kind = pretrained_file_name or self._default_file, type(self).__name__.lower()
        root = os.path.join(os.path.expanduser(embedding_root or os.path.join(base.data_dir(), "embeddings")), kind)
        path = os.path.join(root, name)
        if not os.path.isfile(path):
            obtain_members(root, kind, self._archive(name), [name], "embeddings")
        super().__init__(path, " ", "utf8", init_unknown_vec, vocabulary, **kwargs)

    def _archive(self, name: str) -> tuple[str, str | None]:
        """Name the archive that holds a file, with its SHA-1 if that is known."""
        return f"{name.removesuffix('.vec')}.zip", None


@register
class GloVe(_Pretrained):
    """Stanford's GloVe vectors, from ``embedding_root/glove``, to which they are downloaded if they are not there."""

    _default_file = "glove.840B.300d.txt"
    pretrained_archive_name_sha1 = {
        "glove.42B.300d.zip": "f8e722b39578f776927465b71b231bae2ae8776a",
        "glove.6B.zip": "b64e54f1877d2f735bdd000c1d7d771e25c7dfdc",
        "glove.840B.300d.zip": "8084fbacc2dee3b1fd1ca4cc534cbfff3519ed0d",
        "glove.twitter.27B.zip": "dce69c404025a8312c323197347695e81fd529fc",
    }
    pretrained_file_names = (
        "glove.42B.300d.txt",
        *(f"glove.6B.{size}d.txt" for size in (50, 100, 200, 300)),
        "glove.840B.300d.txt",
        *(f"glove.twitter.27B.{size}d.txt" for size in (25, 50, 100, 200)),
    )

    def _archive(self, name: str) -> tuple[str, str | None]:
        if name not in self.pretrained_file_names:
            raise KeyError(f"GloVe has no file {name!r}.{suggestion(name, self.pretrained_file_names)}")
        return next(pair for pair in self.pretrained_archive_name_sha1.items() if name.startswith(pair[0][:-3]))


@register
class FastText(_Pretrained):
    """Facebook's fastText vectors, from ``embedding_root/fasttext``. Each language has a file like ``wiki.de.vec``."""

    _default_file = "wiki.simple.vec"
    pretrained_file_names = (
        "crawl-300d-2M.vec", "wiki-news-300d-1M-subword.vec", "wiki-news-300d-1M.vec", "wiki.en.vec", "wiki.simple.vec",
    )  # fmt: skip


class CompositeEmbedding(_TokenEmbedding):
    """A vocabulary's tokens, each with its vectors from one or several embeddings side by side."""

    def __init__(self, vocabulary: Vocabulary, token_embeddings: _TokenEmbedding | Sequence[_TokenEmbedding]) -> None:
        super().__init__()
        self._follow(vocabulary, base._as_list(token_embeddings))
