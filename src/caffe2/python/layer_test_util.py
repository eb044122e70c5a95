"""A base for tests of layers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from caffe2._base.protos import make_argument
from caffe2._compose.references import BlobName
from caffe2.proto.caffe2_pb2 import Argument, OperatorDef
from caffe2.python import core, layer_model_helper, layer_model_instantiator, schema, test_util, workspace
from caffe2.python.layers.layers import InstantiationContext


class OpSpec(NamedTuple):
    """What an operator must be. None stands for any blobs, or in a list for any one."""

    type: str
    input: Sequence[BlobName | None] | None
    output: Sequence[BlobName | None] | None
    arg: Mapping[str, object] | None = None


class LayersTestCase(test_util.TestCase):
    """Gives each test a ``model`` whose input ``float_features`` has 32 columns."""

    def setUp(self) -> None:
        super().setUp()
        self.setup_example()

    def setup_example(self) -> None:
        """Start with an empty workspace and a new model."""
        workspace.ResetWorkspace()
        self.reset_model()

    def reset_model(
        self, input_feature_schema: schema.Struct | None = None, trainer_extra_schema: schema.Struct | None = None
    ) -> None:
        """Start a new model."""
        features = input_feature_schema or schema.Struct(("float_features", schema.Scalar((np.float32, (32,)))))
        self.model = layer_model_helper.LayerModelHelper(
            "test_model", features, trainer_extra_schema or schema.Struct()
        )

    def new_record(self, schema_obj: schema.F) -> schema.F:
        """Give a schema blobs in the model."""
        return schema.NewRecord(self.model.net, schema_obj)

    def _net(self, context: str, init_net: core.Net | None = None) -> core.Net:
        net = core.Net(f"{context}_net")
        for layer in self.model.layers:
            layer.add_operators(net, init_net, context)
        return net

    def get_training_nets(self, add_constants: bool = False) -> tuple[core.Net, core.Net]:
        """Make the init net, with or without the constants, and the forward pass of all layers in training."""
        init = self.model.create_init_net("train_init_net") if add_constants else core.Net("train_init_net")
        return init, self._net(InstantiationContext.TRAINING, init)

    def get_eval_net(self) -> core.Net:
        """Make the net of all layers in evaluation."""
        return self._net(InstantiationContext.EVAL)

    def get_predict_net(self) -> core.Net:
        """Make the net of all layers in prediction."""
        return self._net(InstantiationContext.PREDICTION)

    def run_train_net(self) -> None:
        """Take one step."""
        self.model.output_schema = schema.Struct()
        for net in layer_model_instantiator.generate_training_nets(self.model):
            workspace.RunNetOnce(net)

    def run_train_net_forward_only(self, num_iter: int = 1) -> None:
        """Run the forward pass of training so many times."""
        self.model.output_schema = schema.Struct()
        init, net = layer_model_instantiator.generate_training_nets_forward_only(self.model)
        workspace.RunNetOnce(init)
        workspace.CreateNet(net)
        workspace.RunNet(net, num_iter)

    def assertBlobsEqual(self, spec_blobs: Sequence[BlobName | None] | None, op_blobs: Sequence[str]) -> None:
        """Compare blobs as an OpSpec says."""
        if spec_blobs is not None:
            self.assertEqual(len(spec_blobs), len(op_blobs))
            self.assertEqual([found if x is None else str(x) for x, found in zip(spec_blobs, op_blobs)], list(op_blobs))

    def assertArgsEqual(self, spec_args: Mapping[str, object], op_args: Sequence[Argument]) -> None:
        """Compare arguments, in any order."""
        self.assertEqual({name: make_argument(name, x) for name, x in spec_args.items()}, {x.name: x for x in op_args})

    def assertNetContainOps(self, net: core.Net, op_specs: Sequence[OpSpec]) -> Sequence[OperatorDef]:
        """Check that a net has just these operators, and return them."""
        ops = net.Proto().op
        self.assertEqual([op.type for op in ops], [spec.type for spec in op_specs])
        for op, spec in zip(ops, op_specs):
            self.assertBlobsEqual(spec.input, op.input)
            self.assertBlobsEqual(spec.output, op.output)
            if spec.arg is not None:
                self.assertArgsEqual(spec.arg, op.arg)
        return ops
