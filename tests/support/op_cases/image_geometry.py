import numpy as np

from op_cases import Case, integers, uniform

IMAGE, BATCH = uniform(0, 255, 5, 7, 3), uniform(0, 255, 2, 4, 5, 1)
RAMP = np.arange(35, dtype="float32").reshape(5, 7, 1)
BYTES = integers(0, 256, 4, 5, 3, dtype="uint8")


def case(op, image, **attrs):
    return Case(op, [image], attrs, record_gradient=False, tolerance=1e-3)


def is_window(values):
    np.testing.assert_array_equal(values - values[0, 0], RAMP[:2, :3])


def rises(values):
    assert values.shape == (4, 3, 1) and (np.diff(values, axis=0) >= 0).all() and (np.diff(values, axis=1) >= 0).all()


def is_kept_or_flipped(axis):
    def check(values):
        assert (values == RAMP).all() or (values == np.flip(RAMP, axis)).all()

    return check


MARGINS = {"top": 1, "bot": 6, "left": 2, "right": 0}
CASES = [
    *[case("_cvimresize", IMAGE, w=w, h=h, interp=m) for m in range(5) for w, h in ((3, 2), (9, 8), (2, 7))],
    case("_image_resize", IMAGE, size=(3,), keep_ratio=True),
    case("_image_resize", BATCH, size=(3, 2)),
    case("_image_resize", BYTES, size=(3,), interp=0),
    Case("_image_crop", [IMAGE], {"x": 1, "y": 2, "width": 4, "height": 2}),
    case("_image_crop", BATCH, x=0, y=1, width=5, height=2),
    *[case("_cvcopyMakeBorder", uniform(0, 9, 3, 2, 1), type=kind, value=7, **MARGINS) for kind in range(5)],
    case("_cvcopyMakeBorder", BYTES, values=(1, 300), **MARGINS),
    case("_image_flip_left_right", uniform(0, 9, 3, 4, 3)),
    case("_image_flip_top_bottom", BYTES),
    # The original leaves the middle of an odd size unwritten.
    Case("_image_flip_left_right", [BATCH], reference=lambda x: x[:, :, ::-1]),
    Case("_image_random_flip_left_right", [RAMP], check=is_kept_or_flipped(1)),
    Case("_image_random_flip_top_bottom", [RAMP], check=is_kept_or_flipped(0)),
    Case("_image_random_flip_top_bottom", [RAMP], {"p": 1}, reference=lambda x: x[::-1]),
    Case("_image_random_crop", [RAMP], {"width": 3, "height": 2}, check=is_window),
    Case(
        "_image_random_crop",
        [RAMP],
        {"width": 3, "height": 2, "xrange": (1, 1), "yrange": (0.5, 0.5)},
        reference=lambda x: x[1:3, 4:],
    ),
    Case("_image_random_resized_crop", [RAMP], {"width": 3, "height": 4}, check=rises),
]
