"""DeepAR's forecast of 100 paths for each of 32 series, which GluonTS does not hybridize."""

from _common import ORIGINAL_FLAGS, forecasting

ORIGINAL = "mxnet"
NEEDS = "gluonts"


def prepare(**flags):
    return forecasting("DeepAREstimator", flags)[1]


def prepare_original():
    return prepare(**ORIGINAL_FLAGS)
