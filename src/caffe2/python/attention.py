"""How a decoder weighs an encoder's outputs at one step.

Each function takes the encoder's outputs as (batch, width, length) and the decoder's state as (1, batch, width). It
returns the weighted context as (1, batch, width), the weights as (batch, length, 1), and the blobs that are large.
``weighted_encoder_outputs`` is a projection of the outputs, as (length, batch, width). Positions past
``encoder_lengths`` get no weight. Blobs and parameters are named within ``scope``.
"""

from caffe2._compose.references import BlobName, BlobReference
from caffe2.python import brew
from caffe2.python.model_helper import ModelHelper

Attended = tuple[BlobReference, BlobReference, list[BlobReference]]


class AttentionType:
    """The kinds of attention."""

    Regular, Recurrent, Dot, SoftCoverage = range(4)


def s(scope: object, name: object) -> str:
    """Name a blob within a scope."""
    return f"{scope}/{name}"


def _projected(model: ModelHelper, state: BlobName, dim_in: int, dim_out: int, name: str) -> BlobReference:
    projection = brew.fc(model, state, name, dim_in, dim_out, axis=2)
    return model.net.Squeeze(projection, projection, dims=[0])


def _scores(model: ModelHelper, matches: BlobReference, width: int, scope: str) -> BlobReference:
    squashed = model.net.Tanh(matches, matches)
    scores = brew.fc(model, squashed, s(scope, "attention_logits"), width, 1, axis=2, freeze_bias=True)
    return model.net.Transpose(scores, s(scope, "attention_logits_transposed"), axes=[1, 0, 2])


def _context(
    model: ModelHelper, outputs: BlobName, width: int, scores: BlobReference, lengths: BlobName | None, scope: str
) -> tuple[BlobReference, BlobReference]:
    if lengths is not None:
        scores = model.net.SequenceMask([scores, lengths], s(scope, "masked_attention_logits"), mode="sequence")
    weights = model.net.Softmax(scores, s(scope, "attention_weights_3d"), axis=1)
    name = s(scope, "attention_weighted_encoder_context")
    context = model.net.BatchMatMul([outputs, weights], name)
    return model.net.Reshape(context, [context, f"{name}_old_shape"], shape=[1, -1, width])[0], weights


def apply_regular_attention(
    model: ModelHelper,
    encoder_output_dim: int,
    encoder_outputs_transposed: BlobName,
    weighted_encoder_outputs: BlobName,
    decoder_hidden_state_t: BlobName,
    decoder_hidden_state_dim: int,
    scope: str,
    encoder_lengths: BlobName | None = None,
) -> Attended:
    """Score each position by a small net, from its output and the decoder's state."""
    width, name = encoder_output_dim, s(scope, "weighted_decoder_hidden_state")
    query = _projected(model, decoder_hidden_state_t, decoder_hidden_state_dim, width, name)
    name = s(scope, "decoder_hidden_encoder_outputs_sum")
    matches = model.net.Add([weighted_encoder_outputs, query], name, broadcast=1)
    scores = _scores(model, matches, width, scope)
    return *_context(model, encoder_outputs_transposed, width, scores, encoder_lengths, scope), [matches]


def apply_recurrent_attention(
    model: ModelHelper,
    encoder_output_dim: int,
    encoder_outputs_transposed: BlobName,
    weighted_encoder_outputs: BlobName,
    decoder_hidden_state_t: BlobName,
    decoder_hidden_state_dim: int,
    attention_weighted_encoder_context_t_prev: BlobName,
    scope: str,
    encoder_lengths: BlobName | None = None,
) -> Attended:
    """As ``apply_regular_attention``, with the context of the step before as a further input."""
    width, name = encoder_output_dim, s(scope, "weighted_prev_attention_context")
    before = _projected(model, attention_weighted_encoder_context_t_prev, width, width, name)
    keys = model.net.Add([weighted_encoder_outputs, before], s(scope, "encoder_outputs_and_context"), broadcast=1)
    state = decoder_hidden_state_t, decoder_hidden_state_dim
    return apply_regular_attention(model, width, encoder_outputs_transposed, keys, *state, scope, encoder_lengths)


def apply_dot_attention(
    model: ModelHelper,
    encoder_output_dim: int,
    encoder_outputs_transposed: BlobName,
    decoder_hidden_state_t: BlobName,
    decoder_hidden_state_dim: int,
    scope: str,
    encoder_lengths: BlobName | None = None,
) -> Attended:
    """Score each position by the product of its output and the decoder's state, projected if the widths differ."""
    width, query = encoder_output_dim, decoder_hidden_state_t
    if decoder_hidden_state_dim != width:
        name = s(scope, "weighted_decoder_hidden_state")
        query = brew.fc(model, query, name, decoder_hidden_state_dim, width, axis=2)
    column = model.net.Transpose(query, s(scope, "squeezed_weighted_decoder_hidden_state"), axes=[1, 2, 0])
    scores = model.net.BatchMatMul([encoder_outputs_transposed, column], s(scope, "attention_logits"), trans_a=1)
    return *_context(model, encoder_outputs_transposed, width, scores, encoder_lengths, scope), []


def apply_soft_coverage_attention(
    model: ModelHelper,
    encoder_output_dim: int,
    encoder_outputs_transposed: BlobName,
    weighted_encoder_outputs: BlobName,
    decoder_hidden_state_t: BlobName,
    decoder_hidden_state_dim: int,
    scope: str,
    encoder_lengths: BlobName | None,
    coverage_t_prev: BlobName,
    coverage_weights: BlobName,
) -> tuple[BlobReference, BlobReference, list[BlobReference], BlobReference]:
    """As ``apply_regular_attention``, with each position's weight so far as a further input and result."""
    net, state = model.net, (decoder_hidden_state_t, decoder_hidden_state_dim)
    so_far = net.Transpose(coverage_t_prev, s(scope, "coverage_t_prev_transposed"))
    scaled = net.Mul([coverage_weights, so_far], s(scope, "scaled_coverage_weights"))
    keys = net.Add([weighted_encoder_outputs, scaled], s(scope, "encoder_outputs_and_coverage"))
    context, weights, large = apply_regular_attention(
        model, encoder_output_dim, encoder_outputs_transposed, keys, *state, scope, encoder_lengths
    )
    flat = net.Squeeze(weights, s(scope, "attention_weights_2d"), dims=[2])
    return context, weights, large, net.Add([coverage_t_prev, flat], s(scope, "coverage_t"), broadcast=1)
