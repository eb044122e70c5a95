"""What the loops share in JAX, where a whole training step is one compiled function."""

import jax
import numpy as np
from jax import numpy as jnp


def normal(*shape):
    return jnp.asarray(np.random.standard_normal(shape), jnp.float32)


def layer(inputs, outputs):
    return {"weight": normal(inputs, outputs) / inputs**0.5, "bias": jnp.zeros(outputs)}


def linear(parameters, rows):
    return rows @ parameters["weight"] + parameters["bias"]


def gru_state(driven, parameters, state):
    fed_back, cut = linear(parameters, state), 2 * state.shape[1]
    reset, update = jnp.split(jax.nn.sigmoid(driven[:, :cut] + fed_back[:, :cut]), 2, axis=1)
    candidate = jnp.tanh(driven[:, cut:] + reset * fed_back[:, cut:])
    return candidate + update * (state - candidate)


def sgd_step(outputs_of, parameters, *inputs):
    """Descend on the mean square of ``outputs_of(parameters, key, *inputs)``."""
    slopes_of = jax.grad(lambda *arguments: jnp.square(outputs_of(*arguments)).mean())

    @jax.jit
    def descend(parameters, count, inputs):
        slopes = slopes_of(parameters, jax.random.key(count), *inputs)
        return jax.tree.map(lambda value, slope: value - 0.001 * slope, parameters, slopes), count + 1

    count = jnp.zeros((), int)

    def step():
        nonlocal parameters, count
        parameters, count = jax.block_until_ready(descend(parameters, count, inputs))

    return step
