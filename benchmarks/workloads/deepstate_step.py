"""GluonTS's DeepState step, batch 32."""

from _common import ORIGINAL_FLAGS, forecasting

ORIGINAL = "mxnet"
NEEDS = "gluonts"


def prepare(**flags):
    return forecasting("DeepStateEstimator", flags, cardinality=[1], use_feat_static_cat=False)[0]


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)
