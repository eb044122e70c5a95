"""Converting models to int8, with calibration. docs/quantization.md explains the steps and the arguments."""

from mxnet.contrib.quantization._collectors import (
    CalibrationCollector,
    _get_optimal_threshold,
    _get_optimal_thresholds,
    _LayerHistogramCollector,
    _LayerOutputMinMaxCollector,
    _smooth_distribution,
    combine_histogram,
)
from mxnet.contrib.quantization._functions import (
    calib_graph,
    quantize_graph,
    quantize_model,
    quantize_model_mkldnn,
    quantize_model_onednn,
    quantize_net,
    quantize_net_v2,
)
from mxnet.contrib.quantization._steps import _calibrate_quantized_sym, _quantize_params, _quantize_symbol
