"""Each layer's parameters and output, against the original's."""

import zlib

import numpy as np
import pytest

from caffe2.python import layer_model_helper, layer_model_instantiator, optimizer, regularizer, schema, workspace
from caffe2.python.layers.tags import Tags
from caffe2.python.schema import List, Map, Metadata, Scalar, Struct


def draw(name, *shape):
    return np.random.RandomState(zlib.crc32(name.encode())).uniform(0.1, 1, shape).astype("float32")


def ids():
    return Scalar(np.int64, metadata=Metadata(categorical_limit=5))


def floats(*shape):
    return Scalar((np.float32, shape))


LENGTHS, IDS = np.int32([2, 1]), np.int64([4, 0, 4])
INPUTS = {
    "x": (floats(4), [draw("x", 2, 4)]),
    "one": (floats(1), [draw("one", 2, 1)]),
    "score": (floats(), [draw("score", 2)]),
    "image": (floats(2, 2, 2), [draw("image", 2, 2, 2, 2)]),
    "pairs": (floats(2, 3), [draw("pairs", 2, 2, 3)]),
    "label": (Scalar(np.int32), [np.int32([1, 0])]),
    "ids": (List(ids()), [LENGTHS, IDS]),
    "scored": (Map(ids(), np.float32), [LENGTHS, IDS, draw("scored", 3) * 4]),
    "worse": (List(np.float32), [LENGTHS, draw("worse", 3)]),
    "lists": (Map(np.int32, List(np.int64)), [np.int32([2, 0]), np.int32([7, 9]), LENGTHS, IDS]),
}


def named(**fields):
    return Struct(*fields.items())


def totals(model, r):
    return named(a=model.AveragedLoss(r.score, 1), b=model.AveragedLoss(r.one, 1))


def spec(kind, *numbers):
    return schema.FeatureSpec(kind, list(map(str, numbers)), list(numbers))


def logistic(**args):
    return lambda m, r: m.BatchLRLoss(named(label=r.label, logit=r.one, prediction=r.score, weight=r.score), **args)


LAYERS = {
    "fc": lambda m, r: m.FC(r.x, 3, clip_param=[None, 1.5]),
    "fc-parts": lambda m, r: m.FC(r.x, 3, max_fc_size=8),
    "fc-axis": lambda m, r: m.FC(r.pairs, 2, axis=2, transposed=True),
    "product": lambda m, r: m.AddBias(m.FCWithoutBias(r.x, 2)),
    "conv": lambda m, r: m.Conv(r.image, 3, 2, 1, 1, 1),
    "batch": lambda m, r: m.BatchNormalization(r.x),
    "layer": lambda m, r: m.LayerNormalization(r.x),
    "pairwise": lambda m, r: m.PairwiseSimilarity(named(all_embeddings=r.pairs), 4),
    "fourier": lambda m, r: m.RandomFourierFeatures(r.x, 3, 1.0),
    "arc": lambda m, r: m.ArcCosineFeatureMap(r.x, 3, s=2),
    "semi": lambda m, r: m.SemiRandomFeatures(r.x, 3),
    "concat": lambda m, r: m.Concat(named(a=r.x, b=m.Relu(r.one, 1))),
    "stack": lambda m, r: m.Concat(schema.Tuple(*m.Split(r.x, 2).all_scalars()), add_axis=1),
    "gather": lambda m, r: m.GatherRecord(named(indices=r.label, record=named(x=r.x, lists=r.lists))),
    "select": lambda m, r: m.SelectRecordByContext(named(training=r.x, eval=m.Sqr(r.x, 1))),
    **{
        f"ids-{kind}": lambda m, r, kind=kind: m.SparseLookup(r.ids, [2], kind)
        for kind in ("Mean", "Sqrt", "LogSumExp")
    },
    "scored": lambda m, r: m.SparseLookup(r.scored, [2], "WeightedSum"),
    "hashed": lambda m, r: m.SparseFeatureHash(r.scored, seed=3, modulo=11),
    "divided": lambda m, r: m.SparseFeatureHash(r.ids, modulo=3, use_hashing=False, use_divide_mod=True, divisor=2),
    "merged": lambda m, r: m.MergeIdLists(schema.Tuple(r.ids, r.ids)),
    "replaced": lambda m, r: m.SparseDropoutWithReplacement(r.ids, 1.0, 0.0, 0.0, -1),
    "position": lambda m, r: m.PositionWeighted(r.ids),
    "bucket": lambda m, r: m.BucketWeighted(r.scored, bucket_boundaries=[1.0, 2.0]),
    "numbered": lambda m, r: m.MapToRange(r.label, 9).indices,
    "densified": lambda m, r: m.FeatureSparseToDense(
        r, [("scored", spec("FLOAT", 0, 4)), ("lists", spec("ID_LIST", 9))]
    ),
    "window": lambda m, r: m.LastNWindowCollector(r.x, 3).last_n,
    "reservoir": lambda m, r: m.ReservoirSampling(named(data=r.x), 3).reservoir,
    "sampled": lambda m, r: m.SamplingTrain(named(input=r.x, indices=r.label, sampling_prob=r.score), "FC", 3),
    "constant": lambda m, r: m.ConstantWeight(totals(m, r), [1.0, 3.0]),
    "learned": lambda m, r: m.BlobWeightedSum(named(a=r.x, b=m.Sqr(r.x, 1)), [0.5, 2.0]),
    "homotopy": lambda m, r: m.HomotopyWeight(totals(m, r), min_weight=0.2, half_life=3.0, quad_life=13.0),
    **{
        kind: lambda m, r, kind=kind: m.AdaptiveWeight(totals(m, r), estimation_method=kind)
        for kind in ("log_std", "inv_var")
    },
    "mse": lambda m, r: m.BatchMSELoss(named(label=r.label, prediction=r.one, weight=r.score)),
    "huber": lambda m, r: m.BatchHuberLoss(named(label=r.label, prediction=r.one), delta=0.4),
    "sigmoid": lambda m, r: m.BatchSigmoidCrossEntropyLoss(named(label=m.Sqr(r.x, 1), prediction=r.x)),
    "logistic": logistic(pos_label_target=0.9, average_loss=False),
    "divergence": logistic(jsd_weight=0.3),
    "softmax": lambda m, r: m.BatchSoftmaxLoss(
        named(label=r.label, prediction=r.x), label_smoothing_matrix=np.eye(4) * 0.6 + 0.1
    ),
    "smooth": lambda m, r: m.LabelSmooth(r.label, draw("smooth", 3, 3)),
    "margin": lambda m, r: m.MarginRankLoss(named(pos_prediction=r.score, neg_prediction=r.worse), margin=0.5),
    "bpr": lambda m, r: m.BPRLoss(named(pos_prediction=r.score, neg_prediction=r.worse)),
}


@pytest.fixture
def model():
    features = Struct(*[(name, field) for name, (field, _) in INPUTS.items()])
    model = layer_model_helper.LayerModelHelper("layers", features, Struct())
    schema.FeedRecord(model.input_feature_schema, [array for _, arrays in INPUTS.values() for array in arrays])
    return model


@pytest.mark.parametrize("name", LAYERS)
def test_layer(name, model, original):
    output = LAYERS[name](model, model.input_feature_schema)
    model.output_schema = Struct()
    init, net = layer_model_instantiator.generate_training_nets_forward_only(model)
    workspace.RunNetOnce(init)
    drawn = [op.output[0] for op in init.Proto().op if op.type in ("UniformFill", "GaussianFill", "XavierFill")]
    for blob in drawn:
        workspace.FeedBlob(blob, draw(blob, *workspace.FetchBlob(blob).shape) - 0.3)
    workspace.RunNetOnce(net)
    values = [np.ravel(x).astype("d") for x in workspace.FetchBlobs(output.field_blobs())]
    original([drawn, output.field_names(), [list(x.shape) for x in output.field_types()], values])


def test_a_model_trains_and_predicts(model, original):
    given, fill = model.input_feature_schema, ("ConstantFill", {"value": 0.25})
    model.default_optimizer = optimizer.AdagradOptimizer(0.1)
    rows = model.SparseLookup(given.ids, [2], "Sum", fill, regularizer=regularizer.MaxNorm(0.3))
    logit = model.FC(model.Concat(named(a=rows, b=given.x)), 1, fill, fill, weight_reg=regularizer.L2Norm(0.1))
    with Tags(Tags.EXCLUDE_FROM_PREDICTION):
        model.add_metric_field("size", model.Sqr(logit, 1))
    model.add_loss(model.BatchLRLoss(named(label=given.label, logit=logit)))
    model.output_schema = named(chance=model.Sigmoid(logit, 1))
    init, train = layer_model_instantiator.generate_training_nets(model)
    predict = layer_model_instantiator.generate_predict_net(model)
    for net in (init, train, train, predict):
        workspace.RunNetOnce(net)
    original([[op.type for op in predict.Proto().op], train.output_record().field_names()])
    values = workspace.FetchBlobs([*model.get_parameter_blobs(), *predict.output_record().field_blobs()])
    original([x for x in values if x.ndim])  # Caffe2 lists a placeholder for a quantized table's scales too.


def test_samples_hold_the_given_ids(model):
    output = model.UniformSampling(model.input_feature_schema.label, 4, 10)
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    samples, chances = workspace.FetchBlobs(output.field_blobs())
    assert (samples[:2].tolist(), len(set(samples)), chances.tolist()) == ([1, 0], 4, [1, 1, 0.25, 0.25])


def test_focus_and_doubt_weigh_each_row_by_its_own(model):
    r = model.input_feature_schema
    fields = named(label=r.label, logit=r.one, prediction=r.score, log_variance=r.score)
    output = model.BatchLRLoss(fields, focal_gamma=2.0, uncertainty_penalty=0.5)
    workspace.RunNetOnce(model.param_init_net)
    workspace.RunNetOnce(model.net)
    score = draw("score", 2)
    rows = np.logaddexp(0, draw("one", 2) * [-1, 1]) * (score - [1, 0]) ** 2
    assert workspace.FetchBlob(output()) == pytest.approx(np.mean(rows * np.exp(-score) + score / 2) / 2)


def test_a_softmax_loss_is_left_out_of_prediction_only_when_asked():
    model = layer_model_helper.LayerModelHelper("tags", Struct(("label", ids()), ("prediction", floats(5))), Struct())
    model.BatchSoftmaxLoss(model.input_feature_schema)
    with Tags(Tags.EXCLUDE_FROM_PREDICTION):
        model.BatchSoftmaxLoss(model.input_feature_schema)
    assert [layer.tags for layer in model.layers] == [set(), {Tags.EXCLUDE_FROM_PREDICTION}]
