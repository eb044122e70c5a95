"""Running operators, nets and plans in a workspace, and lowering them to graphs."""

from mixtape.core.moved import MOVED

MOVED |= {"caffe2._runtime.blob": "caffe2._base.blob", "caffe2._runtime.minidb": "caffe2._base.databases"}
