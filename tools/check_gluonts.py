"""Train every estimator of gluonts.mx, hybridized and not; forecast; and forecast again after saving and loading."""

import logging
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import gluonts.mx as ts
import numpy as np
import pandas as pd
import sweep
from gluonts.env import env
from gluonts.model.predictor import Predictor
from gluonts.mx import distribution as outputs
from gluonts.mx.block.encoder import RNNEncoder
from gluonts.mx.model.canonical._estimator import MLPForecasterEstimator
from gluonts.mx.model.tpp.deeptpp import _estimator as tpp
from gluonts.mx.model.tpp.distribution import LoglogisticOutput
from gluonts.mx.trainer.callback import TrainingHistory
from gluonts.transform import ContinuousTimeInstanceSplitter

import mxnet as mx

DAYS = {"freq": "D", "prediction_length": 3}
SMALL = {**DAYS, "batch_size": 4}
RECURRENT = {**SMALL, "num_cells": 8, "dropout_rate": 0.0}
VECTOR = {**RECURRENT, "target_dim": 3, "rank": 2}
SEQUENCE = {**DAYS, "cardinality": [1], "embedding_dimension": 2, "decoder_mlp_layer": [4], "decoder_mlp_static_dim": 3}
BEATS = {**DAYS, "num_stacks": 2, "widths": [8]}

# The cases that GluonTS itself gets wrong or refuses, on MXNet 1.9.1 too. The docs give each reason.
LEFT_OUT = re.compile(r"DeepTPP.*\.(hybrid|graph)|(DeepState|DeepRenewalProcess|NBEATSEnsemble|.*random)\.graph")
NOT_RELOADED = ("MLPForecaster", "DeepVAR-copula", "DeepTPP")


class ChannelEncoder(RNNEncoder):
    """Adds the axis that GluonTS's encoders need and ``Seq2SeqEstimator`` leaves out."""

    def hybrid_forward(self, F: Any, target: Any, *features: Any) -> Any:
        """Encode a target of shape (batch, time)."""
        return super().hybrid_forward(F, target.expand_dims(-1), *features)


def series(kind: str) -> list[dict[str, Any]]:
    """Make a data set of two short series."""
    rng = np.random.RandomState(0)
    found = []
    for _ in range(2):
        waves = 5 + 2 * np.sin(np.arange(60) * 2 * np.pi / 7) + rng.rand(3, 60)
        target = {
            "real": waves[0],
            "unit": waves[0] / 10,
            "count": waves[0].round(),
            "gaps": np.where(rng.rand(60) < 0.1, np.nan, waves[0]),
            "intermittent": waves[0].round() * (rng.rand(60) < 0.4),
            "vector": waves,
            "hierarchy": np.stack([waves[1] + waves[2], waves[1], waves[2]]),
            "events": np.stack([rng.rand(60) + 0.1, rng.randint(0, 3, 60)]),
        }[kind]
        entry = {"start": pd.Period("2020-01-01", "D"), "target": target.astype("float32")}
        if kind == "events":
            entry |= {"start": pd.Timestamp("2020-01-01"), "end": pd.Timestamp("2020-01-03 06:00")}
        found.append(entry)
    return found


def estimators() -> dict[str, tuple[Any, str]]:
    """Return, by name, what makes an estimator from a trainer, and the kind of its data."""
    lstnet = {"context_length": 12, "num_series": 3, "skip_size": 2, "ar_window": 3, "channels": 4, "kernel_size": 3}
    table = {
        "CanonicalRNN": (partial(ts.CanonicalRNNEstimator, **DAYS, context_length=6, num_cells=8), "real"),
        "MLPForecaster": (partial(MLPForecasterEstimator, **DAYS, context_length=6), "real"),
        "DeepAR": (partial(ts.DeepAREstimator, **RECURRENT), "real"),
        "DeepAR-gru": (partial(ts.DeepAREstimator, **RECURRENT, cell_type="gru"), "real"),
        "DeepAR-imputing-random": (partial(ts.DeepAREstimator, **RECURRENT, impute_missing_values=True), "gaps"),
        "DeepFactor": (partial(ts.DeepFactorEstimator, **SMALL), "real"),
        "DeepRenewalProcess": (
            partial(ts.DeepRenewalProcessEstimator, 3, 6, 8, 1, dropout_rate=0.0, batch_size=4),
            "intermittent",
        ),
        "DeepState": (partial(ts.DeepStateEstimator, **RECURRENT, cardinality=[1], use_feat_static_cat=False), "real"),
        "DeepTPP": (partial(ts.DeepTPPEstimator, 3, 6, 3, LoglogisticOutput(), batch_size=4), "events"),
        "DeepVAR": (partial(ts.DeepVAREstimator, **VECTOR), "vector"),
        "DeepVAR-copula": (partial(ts.DeepVAREstimator, **VECTOR, use_marginal_transformation=True), "vector"),
        "DeepVARHierarchical-random": (
            partial(ts.DeepVARHierarchicalEstimator, **RECURRENT, S=np.array([[1, 1], [1, 0], [0, 1]])),
            "hierarchy",
        ),
        "GaussianProcess": (partial(ts.GaussianProcessEstimator, **SMALL, cardinality=2), "real"),
        "GPVAR": (partial(ts.GPVAREstimator, **VECTOR), "vector"),
        "LSTNet": (partial(ts.LSTNetEstimator, 3, **lstnet, dropout_rate=0.0, rnn_num_cells=8, batch_size=4), "vector"),
        "MQCNN": (partial(ts.MQCNNEstimator, **SMALL), "real"),
        "MQCNN-gaussian": (partial(ts.MQCNNEstimator, **SMALL, distr_output=outputs.GaussianOutput()), "real"),
        "MQRNN": (partial(ts.MQRNNEstimator, **SMALL), "real"),
        "NBEATS": (partial(ts.NBEATSEstimator, **BEATS), "real"),
        "NBEATS-interpretable": (
            partial(ts.NBEATSEstimator, **BEATS, stack_types=["T", "S"], expansion_coefficient_lengths=[3]),
            "real",
        ),
        "NBEATSEnsemble": (
            partial(ts.NBEATSEnsembleEstimator, **BEATS, meta_context_length=[9], meta_bagging_size=1),
            "real",
        ),
        "Seq2Seq": (
            lambda trainer: ts.Seq2SeqEstimator(
                **SEQUENCE, encoder=ChannelEncoder("lstm", 4, 1, True, True, True), trainer=trainer
            ),
            "real",
        ),
        "SimpleFeedForward": (partial(ts.SimpleFeedForwardEstimator, 3, batch_normalization=True), "real"),
        "TemporalFusionTransformer": (
            partial(ts.TemporalFusionTransformerEstimator, **SMALL, hidden_dim=8, dropout_rate=0.0),
            "real",
        ),
        "Transformer": (partial(ts.TransformerEstimator, **SMALL, model_dim=8, num_heads=2, dropout_rate=0.0), "real"),
        "WaveNet": (
            partial(ts.WaveNetEstimator, **SMALL, num_bins=16, n_residue=4, n_skip=4, dilation_depth=2),
            "real",
        ),
    }
    for cell in ("ZoneoutCell", "RNNZoneoutCell", "VariationalDropoutCell", "VariationalZoneoutCell"):
        make = partial(ts.DeepAREstimator, **SMALL, num_cells=8, dropoutcell_type=cell, alpha=0.1, beta=0.1)
        table[f"DeepAR-{cell}-random"] = make, "real"
    mixture = outputs.MixtureDistributionOutput([outputs.GaussianOutput(), outputs.LaplaceOutput()])
    for kind, choices in {
        "real": [
            outputs.BinnedOutput(mx.nd.arange(10)),
            outputs.FixedKnotsPiecewiseLinearOutput([0.2, 0.7]), outputs.GammaOutput(), outputs.GaussianOutput(),
            outputs.GenParetoOutput(), outputs.ISQFOutput(3, [0.1, 0.5, 0.9]), outputs.LaplaceFixedVarianceOutput(),
            outputs.LaplaceOutput(), mixture, outputs.NanMixtureOutput(outputs.GaussianOutput()),
            outputs.PiecewiseLinearOutput(3),
            outputs.TransformedDistributionOutput(outputs.GaussianOutput(), [outputs.InverseBoxCoxTransformOutput()]),
        ],
        "unit": [
            outputs.BetaOutput(), outputs.LogitNormalOutput(), outputs.OneInflatedBetaOutput(),
            outputs.ZeroAndOneInflatedBetaOutput(), outputs.ZeroInflatedBetaOutput(),
        ],
        "count": [
            outputs.CategoricalOutput(10), outputs.NegativeBinomialOutput(), outputs.PoissonOutput(),
            outputs.ZeroInflatedNegativeBinomialOutput(), outputs.ZeroInflatedPoissonOutput(),
        ],
    }.items():  # fmt: skip
        for position, output in enumerate(choices):
            make = partial(ts.DeepAREstimator, **RECURRENT, distr_output=output, scaling=False)
            table[f"output-{kind}{position}-{type(output).__name__}"] = make, kind
    make = partial(ts.DeepVAREstimator, **VECTOR, distr_output=outputs.MultivariateGaussianOutput(3))
    table["output-MultivariateGaussianOutput"] = make, "vector"
    return table


def forecast(predictor: Any, data: list[dict[str, Any]]) -> tuple[str, Any]:
    """Forecast from a fixed seed."""
    mx.random.seed(1)
    np.random.seed(1)
    forecasts = list(predictor.predict(data))
    assert len(forecasts) == len(data)
    if hasattr(forecasts[0], "valid_length"):
        return f"{sweep.SAMPLES} of event counts", [f.valid_length for f in forecasts]
    if len(getattr(forecasts[0], "samples", ())) > 10:
        return sweep.SAMPLES, [np.nan_to_num(f.samples, nan=-1, posinf=np.inf) for f in forecasts]  # NanMixture's
    return "medians", [f.samples if hasattr(f, "samples") else f.quantile(0.5) for f in forecasts]


def check(case: str, make: Any, kind: str, hybridize: bool) -> sweep.Results:
    """Train, forecast, save, load and forecast. Values are yielded only if they don't depend on MXNet's generator."""
    history, data = TrainingHistory(), series(kind)
    trainer = ts.Trainer(
        epochs=2, num_batches_per_epoch=2, init=sweep.Seeded(), hybridize=hybridize, callbacks=[history]
    )
    predictor = make(trainer=trainer).train(data)
    assert np.isfinite(history.loss_history).all()
    name, first = forecast(predictor, data)
    if not case.endswith("random"):
        yield "losses", history.loss_history
        yield name, first
    if case in NOT_RELOADED:
        return
    with tempfile.TemporaryDirectory() as folder:
        predictor.serialize(Path(folder))
        sweep.assert_close("reloaded", forecast(Predictor.deserialize(Path(folder)), data)[1], first)


def check_graph(make: Any, kind: str) -> sweep.Results:
    """Turn a predictor into a graph file, and forecast from that."""
    data = series(kind)
    predictor = make(trainer=ts.Trainer(epochs=1, num_batches_per_epoch=1, init=sweep.Seeded())).train(data)
    with tempfile.TemporaryDirectory() as folder:
        predictor.as_symbol_block_predictor(dataset=data).serialize(Path(folder))
        yield forecast(Predictor.deserialize(Path(folder)), data)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    env._push(use_tqdm=False)
    # DeepTPPEstimator forgets these two arguments.
    tpp.ContinuousTimeInstanceSplitter = partial(ContinuousTimeInstanceSplitter, freq=pd.offsets.Hour())
    tpp.batchify = partial(ts.batchify, variable_length=True)
    cases = {}
    for name, (make, kind) in estimators().items():
        cases[f"{name}.eager"] = partial(check, name, make, kind, hybridize=False)
        cases[f"{name}.hybrid"] = partial(check, name, make, kind, hybridize=True)
        cases[f"{name}.graph"] = partial(check_graph, make, kind)
    sweep.main({name: case for name, case in cases.items() if not LEFT_OUT.match(name)}, __doc__)
