"""Each expression means the same with ``np`` as ours or as NumPy: values, shapes, kinds of type, and refusals.

``a`` and ``b`` are floats of one random shape, which may be empty or 0-d; ``i`` holds integers and ``m`` is a mask of
that shape. ``n`` is an axis, at times out of range. ``q`` is a batch of well-conditioned matrices, and ``v`` a vector.
"""

import warnings
import zlib

import numpy as onp
import pytest

import mxnet as mx

ON_SYMBOLS_TOO = """
    a + b; 2 - a; a * i; i / 2; 3 / (i + 9); a // 0.3; i // 2; i % 3; a % -0.7; 5 % (i + 9); abs(a) ** b; i ** 2; 2 ** a
    -a; +a; ~m; ~i; m & (a > 0); m | False; i ^ 5; i << 2; 64 >> abs(i); a == b; i < 0.5; 1 >= i; m + m; m * 2.5; i // 0
    divmod(a, 0.4); np.modf(a * 3); np.float_power(abs(a), 2); np.isclose(a, b, atol=0.5); np.sqrt(abs(i))
    np.rint(i / 2); np.sign(i); np.floor(i); np.maximum(a, 0); np.minimum(0.5, i); np.logical_xor(a, i)
    np.arctan2(1, a); np.fmod(i, 3); np.around(a, 1); np.around(i * 7, -1); a.clip(0); np.clip(a, None, b)
    np.clip(i, -1, 2); np.real(a); a.round(); np.where(m, a, i); np.where(a > 0, 1.5, i); np.where(i, a, 0)
    np.zeros_like(i); np.full_like(a, 2, dtype='int32'); a.sum(); a.sum(n); m.sum(n, keepdims=True); a.sum(())
    np.sum(a, (0, -1), where=m, initial=2); i.prod(n); a.mean(n); i.mean(); a.std(n); i.var(n, ddof=1); a.max(n)
    i.min(); m.max(); np.max(a, n, initial=0); a.argmax(n); m.argmin(); a.argmin(n, keepdims=True); m.all(n); i.any()
    a.cumsum(n); m.cumsum(); np.cumprod(i, n); np.ptp(a, n); np.count_nonzero(i, n); np.nansum(np.sqrt(a), n)
    np.nancumprod(np.sqrt(a)); np.nanprod(np.sqrt(a)); np.median(q, n); np.average(q, n, abs(q))
    np.average(v, returned=True); np.quantile(q, 0.3, n, method='nearest', keepdims=True)
    np.percentile(q, abs(v) * 9, (0, 1), method='midpoint'); a.reshape(-1); a.reshape(-1, 2)
    np.reshape(a, (1, -1), order='F'); a.T; a.transpose(1, 0); a.flatten(); a.ravel('F'); a.swapaxes(0, n)
    np.moveaxis(a, n, 0); np.rollaxis(a, n, 1); np.expand_dims(a, n); a.squeeze(); np.squeeze(a, n); np.atleast_3d(a)
    np.atleast_2d(a, v); np.broadcast_to(a, (2, 2, 3)); np.flip(a); np.flip(a, n); np.fliplr(a); np.flipud(a)
    np.roll(a, 2); np.roll(a, -1, n); np.rot90(a, n); np.tile(a, 2); np.tile(a, (2, 0, 1)); a.repeat(2)
    np.repeat(a, (1, 2), n); np.resize(a, (2, 3)); np.diag(a, n); np.diagflat(a, n); a.diagonal(n); np.tril(a, n)
    np.triu(i, n); a.trace(); np.concatenate([a, i], n); np.concatenate([a, v], None); np.append(a, b, n)
    np.stack([a, b], n); np.vstack([a, b]); np.hstack([a, b]); np.dstack([a, b]); np.column_stack([a, b])
    np.split(a, 2, n); np.split(a, [1, 5, -1], n); np.split(a, 1); np.array_split(a, 2, n); np.hsplit(a, [1])
    np.vsplit(q, 2); np.dsplit(q, [1]); np.broadcast_arrays(a, v); np.meshgrid(v, a, v)
    np.meshgrid(v, a, indexing='ij', sparse=True); np.dot(a, b.T); a.dot(v); np.dot(i, i.T); np.dot(m, m.T); a @ v
    v @ q; q @ a; np.inner(q, v); np.outer(a, v); np.vdot(a, b); np.tensordot(a, b, 0); np.tensordot(a, b, (n, n))
    np.einsum('...i,...i', a, b); np.einsum(q, [0, 1, 1], [1, 0]); np.kron(a, v); np.cross(q, v)
    np.cross(q, q.T.T * q, axis=1); np.polyval(v, a); np.sort(q, n); np.sort(a, None); np.sort(m, None)
    np.argsort(i, None, kind='stable'); np.argsort(q, n); np.searchsorted(np.sort(v), a, 'right')
    np.take(v, i, mode='wrap'); q.take(i, n, mode='clip'); np.take(v, i); np.take_along_axis(q, q.argsort(1), 1)
    np.flatnonzero(m); np.unique(i); np.unique(i.ravel(), True, True, True); np.unique(q > 0, axis=n)
    np.unique_all(i.ravel())
    np.bincount(abs(i).ravel(), minlength=2); np.histogram(a, 3, (-1, 1)); np.histogram(i, np.sort(v))
    np.interp(a, np.sort(v), v, right=4); np.unravel_index(abs(i).ravel(), (2, 3), 'F'); np.delete(q, 1, n)
    np.delete(a, slice(1, None, 2)); np.delete(v, i.ravel() % 3); np.insert(q, 1, 5, n); np.insert(q, -1, v, 2)
    np.insert(a, slice(None), 2); np.diff(a, 2, n); np.diff(m); np.ediff1d(a, v); np.pad(q, 2, 'symmetric')
    np.pad(q, (1, 0), constant_values=3); np.pad(q, ((0, 1), (1, 4), (2, 2)), 'wrap'); np.pad(v, 2, 'edge')
    np.pad(q, 1, 'minimum'); a[0]; a[..., ::-1]; a[None, 1:]; a[m]; v[i]; q[:, i, 0]; a.astype('int8'); a.copy()
    np.linalg.inv(q); np.linalg.det(q); np.linalg.slogdet(q); np.linalg.solve(q, v); np.linalg.solve(q, q.mT)
    np.linalg.pinv(q[:, 1:]); np.linalg.cholesky(q @ q.mT, upper=True); np.linalg.eigvalsh(q, UPLO='U')
    np.linalg.svdvals(q); np.linalg.qr(q[:, 1:]); np.linalg.norm(a); np.linalg.norm(i, axis=n, keepdims=True)
    np.linalg.norm(q[0], 1); np.linalg.norm(q, -np.inf, (2, 0)); np.linalg.norm(v, 0); np.linalg.norm(q[0], 2)
    np.linalg.norm(q, 'fro', (1, 2)); np.linalg.matrix_norm(q, ord=-2); np.linalg.vector_norm(q, ord=3, axis=(0, 2))
    np.linalg.cond(q); np.linalg.cond(q, 1); np.linalg.matrix_rank(q * v * (v > 0)); np.linalg.matrix_power(q, 5)
    np.linalg.matrix_power(q, n); np.linalg.multi_dot([v, q[0], q[1], v]); np.linalg.trace(q); np.linalg.vecdot(q, v)
    np.linalg.diagonal(q, offset=1); np.linalg.lstsq(q.reshape(6, 3), q[..., 0].ravel(), None)
    np.linspace(0, 1, n + 2, False) + a.sum(); np.arange(1, 2, 0.3) * v[0]; np.eye(3, k=n) @ v; np.indices((2, 3)) * v
"""
ON_ARRAYS = """
    np.nonzero(q > 0); np.where(q > 0); np.argwhere(q > 0); np.diag_indices_from(q[0]); np.triu_indices(3, n, 4)
    np.tril_indices_from(q[0], n); np.expand_dims(a, (0, -1)); np.diff(a, prepend=0, append=b)
    np.insert(q, [0, 2], 9, n); np.insert(q, [1], v, 1); np.delete(q, [0, -1], n); np.pad(q, 1, 'mean')
    np.pad(v, 2, 'reflect', reflect_type='odd'); np.pad(v, 1, constant_values=(1, 2)); np.histogram(q, 3)
    np.linspace(v, 2, 4, axis=-1); np.logspace(v, 1, 3); np.full((2, 3), v); np.take(v, [0, -1]); np.take(v, 1)
    v + [1, 2, 3]; np.sum([[1, 2], [3, 4]], 0); np.add(1, 2); np.cov(q[0]); np.nanmax(q, n); np.isin(i, [1, 2])
    np.allclose(a, b); np.select([m], [a], 5); np.size(a); np.ndim(a); np.apply_along_axis(sum, n, q)
    np.interp(0.1, [0, 1], [2, 3]); np.shares_memory(q, q[1]); np.shares_memory(q[0], q[1]); a[[0, 0]]
    q[q[:, 0, 0] > 0, 1:]; 2 in i; a.tolist(); list(q); np.identity(n + 2)
    np.inner(a, b)
"""
SHAPES = [(), (0,), (3,), (1, 3), (2, 0), (3, 2), (2, 2, 3), (2, 1, 3)]


def expressions(text):
    return [expression.strip() for line in text.splitlines() for expression in line.split(";") if expression.strip()]


def draw(rng, shape):
    arrays = {
        "a": rng.standard_normal(shape),
        "b": rng.standard_normal(shape),
        "i": rng.randint(-4, 5, shape),
        "m": rng.uniform(size=shape) < 0.5,
        "q": rng.standard_normal((2, 3, 3)) / 2 + 2 * onp.eye(3),
        "v": rng.standard_normal(3),
    }
    return {name: onp.asarray(value) for name, value in arrays.items()}, int(rng.randint(-2, 3))


def flat(result):
    return [leaf for item in result for leaf in flat(item)] if isinstance(result, list | tuple) else [result]


def assert_same(got, want, where):
    got, want = ([onp.asarray(leaf) for leaf in flat(result)] for result in (got, want))
    assert [(x.shape, x.dtype.kind) for x in got] == [(x.shape, x.dtype.kind) for x in want], where
    for ours, theirs in zip(got, want):
        onp.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6, err_msg=where)


def on_symbols(expression, arrays, n):
    variables = {name: mx.sym.var(name).as_np_ndarray() for name in arrays}
    graph = mx.sym.Group(flat(eval(expression, {"np": mx.sym.np, "n": n, **variables})))
    return mx.sym.load_json(graph.tojson()).eval(**{name: arrays[name] for name in graph.list_inputs()})


@pytest.mark.parametrize("expression", expressions(ON_SYMBOLS_TOO + ON_ARRAYS))
def test_means_what_it_does_in_numpy(expression, ctx):
    mx.npx.set_np()
    rng = onp.random.RandomState(zlib.crc32(expression.encode()))
    answered = 0
    for shape in SHAPES:
        values, n = draw(rng, shape)
        arrays = {name: mx.np.array(value, value.dtype) for name, value in values.items()}
        where, ours = f"shape {shape}, n = {n}", {"np": mx.np, "n": n, **arrays}
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = eval(expression, {"np": onp, "n": n, **values})
        except (ValueError, IndexError, TypeError):
            if shape and 0 not in shape:  # what NumPy refuses of 0-d and empty arrays is a matter of history
                with pytest.raises((mx.MXNetError, ValueError, IndexError)):
                    pytest.fail(f"{where}: NumPy refuses this, and we give {eval(expression, ours)}")
            continue
        assert_same(eval(expression, ours), expected, where)
        if not answered and expression in expressions(ON_SYMBOLS_TOO):
            assert_same(on_symbols(expression, arrays, n), expected, where)
        answered += 1
    assert answered
