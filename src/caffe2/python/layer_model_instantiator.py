"""The nets of a LayerModelHelper. ``include_tags`` keeps only the layers that have one of those tags."""

from collections.abc import Collection

from caffe2.python import core, schema
from caffe2.python.layer_model_helper import LayerModelHelper
from caffe2.python.layers.layers import InstantiationContext
from caffe2.python.layers.tags import Tags

Included = Collection[str] | None


def shrink_output_schema(net: core.Net, out_schema: schema.Field) -> schema.Field:
    """Leave out the columns that a net does not define."""
    if len(out_schema.field_names()) <= 1:
        return out_schema
    kept = [
        (name, x.dtype, x(), x.metadata)
        for name, x in zip(out_schema.field_names(), out_schema.all_scalars())
        if net.BlobIsDefined(x())
    ]
    return schema.from_column_list(*zip(*kept)) if kept else schema.Struct()


def _net(
    model: LayerModelHelper, name: str, context: str, excluded: str, tags: Included, init_net: core.Net | None = None
) -> core.Net:
    net, is_prediction = core.Net(name), context == InstantiationContext.PREDICTION
    for layer in model.layers:
        if excluded not in layer.tags and (tags is None or not layer.tags.isdisjoint(tags)):
            layer.add_operators(net, init_net, context)
    inputs, outputs = model.input_feature_schema, model.output_schema
    if not is_prediction:
        inputs = inputs + model.trainer_extra_schema
        outputs = outputs + model.metrics_schema if model.metrics_schema else outputs
    net.set_input_record(inputs)
    net.set_output_record(shrink_output_schema(net, outputs))
    return net


def generate_predict_net(model: LayerModelHelper, include_tags: Included = None) -> core.Net:
    """Make the net that gives the output."""
    return _net(model, "predict_net", InstantiationContext.PREDICTION, Tags.EXCLUDE_FROM_PREDICTION, include_tags)


def generate_eval_net(model: LayerModelHelper, include_tags: Included = None) -> core.Net:
    """Make the net that gives the metrics too."""
    return _net(model, "eval_net", InstantiationContext.EVAL, Tags.EXCLUDE_FROM_EVAL, include_tags)


def generate_training_nets_forward_only(
    model: LayerModelHelper, include_tags: Included = None
) -> tuple[core.Net, core.Net]:
    """Make the init net, and the forward pass of training."""
    init = model.create_init_net("train_init_net")
    return init, _net(model, "train_net", InstantiationContext.TRAINING, Tags.EXCLUDE_FROM_TRAIN, include_tags, init)


def generate_training_nets(model: LayerModelHelper, include_tags: Included = None) -> tuple[core.Net, core.Net]:
    """Make the init net, and the net that takes a step."""
    init, net = generate_training_nets_forward_only(model, include_tags)
    model.apply_regularizers_on_loss(net, init)
    if model.has_loss():
        grads = net.AddGradientOperators(model.loss.field_blobs())
        model.apply_post_grad_net_modifiers(net, init, grads, modify_output_record=True)
        model.apply_optimizers(net, init, grads)
        model.apply_regularizers_after_optimizer(net, init, grads)
        model.apply_final_net_modifiers(net, init, grads, modify_output_record=True)
    return init, net
