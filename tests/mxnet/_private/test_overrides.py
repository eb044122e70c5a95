"""What programs override, assign and reset inside MXNet's objects."""

import inspect
import logging

import numpy as np
import pytest

import mxnet as mx
from mxnet import gluon, nd
from mxnet.gluon.data.vision import transforms

DATA = np.linspace(-1, 1, 12, dtype="float32").reshape(4, 3)


def trained(change, optimizer="adam"):
    weight = gluon.Parameter("w", shape=(3,))
    weight.initialize("ones")
    trainer = gluon.Trainer([weight], optimizer)
    for _ in range(2):
        with mx.autograd.record():
            loss = weight.data() ** 2 * nd.arange(3)
        loss.backward()
        trainer.step(1)
        change(trainer, weight)
    return weight.data()


@pytest.mark.parametrize("name", ["SGD", "NAG", "Signum", "LAMB"])
def test_update_impl(name, original):
    class Shrinking(getattr(mx.optimizer, name)):
        def _update_impl(self, indices, weights, *args, **kwargs):
            super()._update_impl(indices, weights, *args, **kwargs)
            for weight in weights if isinstance(weights, (list, tuple)) else [weights]:
                weight /= 2

    original(trained(lambda *_: None, Shrinking(learning_rate=0.1)))


@pytest.mark.parametrize("name", ["update", "update_multi_precision", "_update", "_allreduce_grads"])
def test_an_assigned_method_is_called(name, original):
    def wrap(trainer, weight):
        owner = trainer if name[0] == "_" else trainer._optimizer
        inner = getattr(owner, name)
        setattr(owner, name, lambda *args: (inner(*args), weight.set_data(weight.data() / 2)))

    original(trained(wrap))


def test_an_assigned_rate(original):
    original(trained(lambda trainer, _: setattr(trainer._optimizer, "_get_lr", lambda index: 0.5)))


def test_emptied_states_start_afresh(original):
    original(trained(lambda trainer, _: trainer._updaters[0].states.clear(), mx.optimizer.SGD(momentum=0.9)))


def fitted(kind, contexts=1, **options):
    head = mx.sym.LinearRegressionOutput(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="fc"), name="y")
    module = kind(head, label_names=["y_label"], context=[mx.cpu(i) for i in range(contexts)])
    batches = mx.io.NDArrayIter(DATA, DATA[:, :1], 2, label_name="y_label")
    module.fit(batches, eval_metric="mae", initializer=mx.init.One(), num_epoch=1, **options)
    return module


@pytest.mark.parametrize(("contexts", "on_store"), [(1, False), (2, False), (2, True)])
def test_a_module_with_its_own_init_optimizer(contexts, on_store, original, tmp_path):
    class Own(mx.mod.Module):
        def init_optimizer(self, **ignored):
            self._optimizer = mx.optimizer.SGD(learning_rate=0.1, momentum=0.5)
            self._kvstore, _ = mx.model._create_kvstore("local", contexts, self._arg_params)
            self._update_on_kvstore, self.optimizer_initialized = on_store, True
            if self._kvstore:
                weights = self._exec_group.param_arrays
                mx.model._initialize_kvstore(self._kvstore, weights, self._arg_params, self._param_names, on_store)
            if on_store:
                self._kvstore.set_optimizer(self._optimizer)
            else:
                self._updater = mx.optimizer.get_updater(self._optimizer)

    module, states = fitted(Own, contexts), str(tmp_path / "states")
    module.save_optimizer_states(states)
    module.load_optimizer_states(states)
    module.update()
    original(module.get_params()[0]["fc_weight"])


def test_a_modules_assigned_updater(original):
    module = fitted(mx.mod.Module)
    module._updater = mx.optimizer.get_updater(mx.optimizer.SGD(learning_rate=1))
    module.update()
    original(module.get_params())


def test_a_callback_sees_the_last_batch_and_may_reset_the_metric(original, caplog):
    last = []

    def callback(param):
        last.append(param.locals["end_of_batch"])
        param.eval_metric.reset()

    with caplog.at_level(logging.INFO):
        fitted(mx.mod.Module, batch_end_callback=callback)
    original([last, [float(line.split("=")[1]) for line in caplog.messages if "Train-" in line]])


def test_an_iterators_own_shuffle(original):
    class Reversing(mx.io.NDArrayIter):
        def _shuffle_data(self):
            self.data = [(name, nd.flip(array, 0)) for name, array in self.data]

    batches = Reversing(DATA, batch_size=4)
    batches.shuffle = True
    batches.reset()
    original(batches.next().data)


def test_a_transforms_settings_can_change(original):
    picture, normalize = nd.ones((6, 6, 3)), transforms.Normalize(0.5, 2)
    resize, centre, anywhere = transforms.Resize(2), transforms.CenterCrop(2), transforms.RandomResizedCrop(2)
    for _ in range(2):
        original([normalize(nd.ones((1, 1, 1))), [each(picture).shape for each in (resize, centre, anywhere)]])
        normalize._mean, resize._size = normalize._std, (resize._size, 4)
        centre._args, anywhere._args = ((3, 4), *centre._args[1:]), ((5, 4), *anywhere._args[1:])


@pytest.mark.parametrize("average", ["macro", "micro"])
def test_precision_and_recall_at_any_time(average, original):
    metric = mx.metric.F1(average=average)
    for _ in range(2):
        original([float(metric.metrics.precision), float(metric.metrics.recall)])
        metric.update([nd.array([1, 0, 0, 1])], [nd.array(DATA[:, :2])])


@pytest.mark.api("2.0")
def test_precision_and_recall_of_all_classes(original):
    metric = gluon.metric.F1(class_type="multilabel", threshold=0.0)
    metric.update([mx.np.array(np.eye(4, 3))], [mx.np.array(DATA)])
    original([float(getattr(metric.metrics, f"micro_{name}")) for name in ("precision", "recall", "fscore")])


def test_a_layers_arguments_can_be_listed(original):
    original([inspect.getfullargspec(layer.__init__).args for layer in (gluon.nn.Dense, gluon.nn.Embedding)])


@pytest.mark.api("2.0")
@pytest.mark.parametrize("hybrid", [False, True])
def test_hooks_get_arrays_from_the_first_call(hybrid, original):
    net, seen = gluon.nn.HybridSequential(), []
    net.add(gluon.nn.Dense(2, "tanh"), gluon.nn.Dense(1))
    net.initialize()
    net.hybridize(hybrid)
    net.apply(lambda block: block.register_forward_hook(lambda _, inputs, output: seen.append(type(output).__name__)))
    net.apply(lambda block: block.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0].shape)))
    net(mx.np.array(DATA))
    original(seen)


@pytest.mark.api("2.0")
@pytest.mark.parametrize("name", ["Conv1D", "Conv1DTranspose"])
def test_a_convolution_calls_its_operator_by_name(name, original):
    class Doubled(getattr(gluon.nn, name)):
        def forward(self, x):
            return getattr(mx.npx, self._op_name)(x, self.weight.data() * 2, self.bias.data(), **self._kwargs)

    layer = Doubled(1, 2)
    layer.initialize("ones")
    original(layer(mx.np.array(DATA[None])))


SHORT_NAMES = "_body _blocks _cache _names _run _load _walk _infer _dispatch _chain _all_params _forward_body"


@pytest.mark.parametrize("value", ["layer", "list"])
def test_a_block_may_use_short_private_names(value, original, tmp_path):
    class Net(gluon.nn.HybridSequential):
        def __init__(self):
            super().__init__()
            self.add(gluon.nn.Dense(2))
            for name in SHORT_NAMES.split():
                setattr(self, name, gluon.nn.Activation("tanh") if value == "layer" else [name])

    net, path = Net(), str(tmp_path / "net")
    net.initialize("ones")
    net.hybridize()
    net(nd.array(DATA))
    net.export(path)
    net.save_parameters(path)
    net.load_parameters(path)
    original(net(nd.array(DATA)))


def taking(names, kind):
    """Make a subclass that uses these names for its own ends."""

    class Own(kind):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            vars(self).update(dict.fromkeys(names.split(), "mine"))

    return Own


def test_a_module_may_use_short_private_names(original):
    kind = taking("_inputs _updates _group _copies _allocate _measure _require _begin_epoch", mx.mod.Module)
    original(fitted(kind).get_params()[0]["fc_weight"])


def test_a_trainer_and_its_optimizer_may_use_short_private_names(original, monkeypatch):
    monkeypatch.setattr(gluon, "Trainer", taking("_store _stored _apply _reduce _updater _stepped", gluon.Trainer))
    original(trained(lambda *_: None, taking("_rates _times _decays _rule _scaled", mx.optimizer.Adam)()))


def test_an_iterator_and_a_cell_may_use_short_private_names(original):
    batches = taking("_order _rows _axis _pads", mx.io.NDArrayIter)(DATA, batch_size=3)
    cell = taking("_step _gates _linear _split _activate _initial", gluon.rnn.LSTMCell)(1)
    cell.initialize("ones")
    original([cell.unroll(1, [batch.data[0]])[0] for batch in batches])


def test_a_metric_may_use_short_private_names(original):
    metric = mx.metric.MAE()
    metric._add = metric._finish = metric._result = []
    metric.update([nd.array(DATA)], [nd.zeros((4, 3))])
    original(metric.get())


@pytest.mark.api("2.0")
@pytest.mark.parametrize("hybrid", [False, True])
def test_a_layers_subclass_adds_a_parameter_and_a_name(hybrid, original):
    class Gated(gluon.nn.Dense):
        def __init__(self):
            super().__init__(2)
            self.name, self.prefix = "mine", [1, 2]
            self.gate = gluon.Parameter("gate", shape=(3,), init=mx.init.Constant(2))

        def forward(self, x):
            return super().forward(x * self.gate.data())

    layer = Gated()
    layer.initialize("ones")
    layer.hybridize(hybrid)
    original([layer(mx.np.array(DATA)), layer(mx.np.array(DATA)), layer.name, layer.prefix])


class Doubling(gluon.HybridBlock):
    def forward(self, x):
        return x * 2


class ByWidth(gluon.HybridBlock):
    def forward(self, x):
        return x * x.shape[1]


@pytest.mark.parametrize("hybrid", [False, True])
def test_shapes_are_inferred_through_a_forward(hybrid, original):
    class Net(gluon.nn.Dense):
        def hybrid_forward(self, F, x, **params):
            return super().hybrid_forward(F, self.act(x), **params)

    net = Net(2)
    net.act = Doubling()
    net.initialize("ones")
    net.hybridize(hybrid)
    original(net(nd.array(DATA)))


@pytest.mark.api("2.0")
@pytest.mark.parametrize("hybrid", [False, True])
def test_an_activation_that_needs_arrays(hybrid, original):
    layers = gluon.nn.Dense(2), gluon.nn.Conv1D(2, 1)
    for layer in layers:
        layer.act = ByWidth()
        layer.initialize("ones")
        layer.hybridize(hybrid)
    original([layer(mx.np.array(DATA[None])) for layer in layers])


def test_build_cache(original, tmp_path):
    net = gluon.nn.Dense(2, prefix="fc_")
    net.initialize("ones")
    net._build_cache(nd.array(DATA))
    net.export(str(tmp_path / "net"))
    original([nd.load(str(tmp_path / "net-0000.params"))["arg:fc_weight"], net._call_cached_op(nd.array(DATA))])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_initializer_with_its_own_call(original, caplog):
    class Own(mx.init.One):
        def __call__(self, desc, array):
            self._legacy_init(desc, array)
            self._verbose_print(desc, "mine", array)

    with caplog.at_level(logging.INFO):
        Own().set_verbosity(True, lambda x: x.shape)(mx.init.InitDesc("stn_loc_bias"), array := nd.zeros(6))
    original([array, caplog.messages])


def test_a_trainers_constructor_calls_its_steps(original):
    class Own(gluon.Trainer):
        def _check_contexts(self):
            return [mx.cpu()]

        def _init_optimizer(self, optimizer, optimizer_params):
            super()._init_optimizer(optimizer, {"learning_rate": 0.5, "rescale_grad": 3, **optimizer_params})

    weights = [gluon.Parameter(name, shape=(1,)) for name in "ab"]
    for position, weight in enumerate(weights):
        weight.initialize("ones", mx.cpu(position))
    trainer = Own(weights, "sgd")
    original([trainer.learning_rate, trainer._scale])


def test_fit_binds_by_keyword(original):
    class Own(mx.mod.Module):
        def bind(self, **options):
            super().bind(inputs_need_grad=True, **options)

    original(fitted(Own).get_input_grads())


@pytest.mark.api("2.0")
def test_a_subclass_with_both_steps_takes_the_fused_one(original):
    class Both(mx.optimizer.SGD):
        def step(self, indices, weights, grads, states):
            weights[0][:] = 1

        def fused_step(self, indices, weights, grads, states):
            weights[0][:] = 2

    mx.optimizer.get_updater(Both())(0, mx.np.zeros(1), weight := mx.np.zeros(1))
    original(weight)


def test_a_composite_metric_starts_with_its_reset(original):
    class Counting(mx.metric.CompositeEvalMetric):
        def reset(self):
            super().reset()
            self.batches = 0

    (mae := mx.metric.MAE()).update([nd.ones(1)], [nd.zeros(1)])
    original([(metric := Counting([mae])).batches, metric.get()])


@pytest.mark.api("2.0")
def test_loading_goes_through_load_dict(original, tmp_path):
    class Own(gluon.nn.Dense):
        def load_dict(self, saved, *args, **kwargs):
            saved["params"]["weight"] = saved["params"]["weight"][:, :1].clip(2, 3)
            super().load_dict(saved, *args, **kwargs)

    wide, narrow = gluon.nn.Dense(1, in_units=2), Own(1, in_units=1)
    wide.initialize("ones")
    wide.save_parameters(str(tmp_path / "a"))
    narrow.load_parameters(str(tmp_path / "a"))
    original(narrow.weight.data())


@pytest.mark.parametrize("first", ["step", "halves", "save"])
def test_a_trainers_stages(first, original, tmp_path):
    calls = []

    class Own(gluon.Trainer):
        def _check_and_rescale_grad(self, scale):
            calls.append(f"scale {scale}")
            super()._check_and_rescale_grad(scale * 2)

        def _init_kvstore(self):
            calls.append("store")
            self._kvstore, self._update_on_kvstore, self._distributed, self._kv_initialized = None, None, False, True

        def _init_params(self):
            calls.append(f"params {len(self._params_to_init)}")
            self._params_to_init = self._params_to_init[1:]

    weights = [gluon.Parameter(name, shape=(1,)) for name in "ab"]
    for weight in weights:
        weight.initialize("ones")
    trainer = Own(weights, "sgd")
    if first == "save":
        trainer.save_states(str(tmp_path / "states"))
    for _ in range(3):
        with mx.autograd.record():
            (weights[0].data() * weights[1].data()).backward()
        if first == "halves":
            trainer.allreduce_grads()
        (trainer.update if first == "halves" else trainer.step)(4)
    original([calls, weights[0].data()])


@pytest.mark.parametrize("calls_super", [True, False])
def test_a_parameter_makes_its_own_arrays(calls_super, original):
    class Doubling(gluon.Parameter):
        def _init_impl(self, data, ctx_list):
            if calls_super:
                return super()._init_impl(data * 2, ctx_list)
            self._ctx_list, self._ctx_map = list(ctx_list), [[], []]
            self._ctx_map[1].extend([0, 0])
            self._data = [data.copyto(ctx_list[0]) * 2]
            self._init_grad()

    weight, loaded = Doubling("w", shape=(0,), allow_deferred_init=True), Doubling("w", shape=(1,))
    weight.initialize("ones")
    weight.shape = (2,)
    weight._finish_deferred_init()
    weight.reset_ctx(mx.cpu(1))
    loaded._load_init(nd.ones(1), mx.cpu())
    original([weight.data(), weight.grad(), str(weight.list_ctx()), loaded.data()])


@pytest.mark.parametrize("last", ["pad", "discard", "roll_over"])
@pytest.mark.parametrize("calls_super", [True, False])
def test_an_iterator_slices_for_itself(last, calls_super, original):
    class Own(mx.io.NDArrayIter):
        def _getdata(self, data_source, start=None, end=None):
            slices = super()._getdata(data_source, start, end) if calls_super else [data_source[0][1][start:end]]
            return [x + 100 * (start or 0) for x in slices]

    np.random.seed(0)
    batches = Own(nd.arange(5), -nd.arange(5), 3, shuffle=True, last_batch_handle=last)
    for _ in range(3):
        original([[batch.data[0], batch.label[0]] for batch in batches])
        batches.reset()


@pytest.mark.parametrize("api", [pytest.param(api, marks=pytest.mark.api(api)) for api in ("1.9", "2.0")])
def test_what_an_optimizer_counts_by(api, original):
    singly = {}
    for name in ("SGD", "Adam", "NAG", "LAMB", "LARS", "RMSProp"):

        class Own(getattr(mx.optimizer, name)):
            def _update_count(self, index, name=name):
                singly[name] = isinstance(index, int)
                super()._update_count(index)

        mx.optimizer.get_updater(optimizer := Own())(0, nd.ones(1), nd.ones(1))
        assert optimizer.num_update == 1
    original(list(singly.values()))
