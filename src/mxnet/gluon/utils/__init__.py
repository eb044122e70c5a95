"""Splitting batches, clipping gradients, downloading, and small helpers that libraries import."""

from mxnet.gluon.hooks import HookHandle
from mxnet.gluon.utils.arrays import clip_global_norm, shape_is_known, split_and_load, split_data, split_rnn_params
from mxnet.gluon.utils.downloads import _get_repo_file_url, _get_repo_url, check_sha1, download, replace_file
from mxnet.gluon.utils.text import _brief_print_list, _indent

__all__ = [
    "check_sha1",
    "clip_global_norm",
    "download",
    "replace_file",
    "split_and_load",
    "split_data",
    "split_rnn_params",
]
