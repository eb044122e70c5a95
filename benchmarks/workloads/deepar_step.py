"""GluonTS's DeepAR step, batch 32."""

from _common import ORIGINAL_FLAGS, forecasting

ORIGINAL = "mxnet"
NEEDS = "gluonts"


def prepare(**flags):
    return forecasting("DeepAREstimator", flags)[0]


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)
