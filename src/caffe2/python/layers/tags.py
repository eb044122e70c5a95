"""Tags, which keep a layer out of some nets, or tell a trainer where to put it."""

from collections.abc import Iterable
from contextlib import ContextDecorator
from typing import Self

from caffe2._compose.references import listed
from caffe2.python import context


class TagContext(context.DefaultManaged):
    """The tags that new layers get."""

    def __init__(self, tags: Iterable[str] | None = None) -> None:
        self.tags = list(tags or ())

    def add_tags(self, tags: Iterable[str]) -> None:
        """Add some tags."""
        self.tags += tags

    def remove_tags(self, tags: list[str]) -> None:
        """Take away the tags that were added last."""
        del self.tags[len(self.tags) - len(tags) :]


class Tags(ContextDecorator):
    """Gives one tag or a list to the layers of a block or a decorated function."""

    EXCLUDE_FROM_TRAIN, EXCLUDE_FROM_EVAL = "exclude_from_train", "exclude_from_eval"
    EXCLUDE_FROM_PREDICTION, EXCLUDE_FROM_ACCUMULATE_PRED = "exclude_from_prediction", "exclude_from_accumulate_pred"
    PREPROCESSING, HANDLE_AS_SPARSE_LAYER = "preprocessing", "handle_as_sparse_layer"
    PREFER_GPU, CPU_ONLY, LOCAL = "prefer_gpu", "cpu_only", "local"
    SPARSE_SHARDED, SPARSE_DONT_SHARD, COMPONENT = "sparse_sharded", "sparse_dont_shard", "component:"
    PIPELINE, HOGWILD_DENSE, EXTRA_INFO, EMPTY_TAG = "pipeline:", "hogwild_dense", "extra_info:", "empty_tag"
    PREDICTION_SCHEMA, FEATURE_TRANSFORM = "prediction_schema", "feature_transform"
    FEATURE_TRANSFORM_SCHEMA = "feature_transform_schema"
    DT_TAGS = SPARSE_SHARDED, SPARSE_DONT_SHARD, COMPONENT, HOGWILD_DENSE
    TRAIN_ONLY = [EXCLUDE_FROM_PREDICTION, EXCLUDE_FROM_EVAL, EXCLUDE_FROM_ACCUMULATE_PRED]
    EVAL_ONLY = [EXCLUDE_FROM_PREDICTION, EXCLUDE_FROM_TRAIN, EXCLUDE_FROM_ACCUMULATE_PRED]
    PREDICTION_ONLY = [EXCLUDE_FROM_TRAIN, EXCLUDE_FROM_EVAL, EXCLUDE_FROM_ACCUMULATE_PRED]

    def __init__(self, tags: str | Iterable[str]) -> None:
        self.tags = listed(tags)

    def __enter__(self) -> Self:
        TagContext.current().add_tags(self.tags)
        return self

    def __exit__(self, *exception: object) -> None:
        TagContext.current().remove_tags(self.tags)
