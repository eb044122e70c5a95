import numpy as np

from op_cases import Case, integers, uniform

IMAGE, BYTES = uniform(0, 255, 3, 4, 3), integers(0, 256, 3, 4, 3, dtype="uint8")
GREY = np.full((2, 2, 3), 100, "float32")


def exactly(factor):
    return {"min_factor": factor, "max_factor": factor}


def luminance(image):
    return image @ np.array([[0.299], [0.587], [0.114]])


def stays_grey_within(reach):
    def check(values):
        assert np.ptp(values) < reach / 2 and 0 < abs(values - 100).max() <= reach

    return check


def recorded(op, image, attrs):
    return Case(op, [image], attrs, record_gradient=False, tolerance=1e-3)


CASES = [
    recorded("_image_to_tensor", BYTES, {}),
    recorded("_image_to_tensor", uniform(0, 255, 2, 3, 4, 1), {}),
    Case("_image_normalize", [IMAGE], {"mean": (1, 2, 3), "std": (2, 3, 4)}),
    Case("_image_normalize", [uniform(0, 1, 2, 1, 3, 2)], {"mean": 0.5, "std": 2}),
    *[recorded("_image_random_brightness", image, exactly(1.5)) for image in (IMAGE, BYTES)],
    *[recorded("_image_random_contrast", image, exactly(1.5)) for image in (IMAGE, BYTES)],
    *[recorded("_image_random_hue", IMAGE, exactly(turns)) for turns in (0.1, 1.7)],
    *[recorded("_image_adjust_lighting", image, {"alpha": (1, -2, 3)}) for image in (IMAGE, BYTES)],
    # The original takes the luminance from the blue channel alone.
    Case("_image_random_saturation", [IMAGE], exactly(0.25), reference=lambda x: x / 4 + luminance(x) * 0.75),
    Case("_image_random_lighting", [GREY], {"alpha_std": 0.05}, check=stays_grey_within(10)),
    Case(
        "_image_random_color_jitter",
        [GREY],
        {"brightness": 0.2, "contrast": 0.2, "saturation": 0.2, "hue": 0},
        check=stays_grey_within(20),
    ),
    Case("_grey_by_chance", [BYTES], {"p": 1}, reference=lambda x: luminance(x).repeat(3, 2)),
]
