"""The angle by which a scanned page is tilted."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageFilter

MOST_TILT = 10.0
_SIDE = 1200
_CONTRAST = 40
_MOST_POINTS = 60_000


def tilt_of(image: Image.Image) -> float:
    """The anticlockwise turn, in degrees, that lines the ink up best in rows or in columns."""
    small = image.convert("L")
    small.thumbnail((_SIDE, _SIDE))
    # Ink is darker than its surroundings, which a photo's shadows are not.
    paper = np.asarray(small.filter(ImageFilter.BoxBlur(8)), dtype=np.int16)
    ys, xs = np.nonzero(paper - np.asarray(small) > _CONTRAST)
    if not len(xs):
        return 0.0
    step = len(xs) // _MOST_POINTS + 1
    # Whole pixels line up with one another at no tilt at all, so each is shifted by chance.
    jitter = np.random.default_rng(0).random((2, len(xs[::step])))
    x, y = xs[::step] + jitter[0], ys[::step] + jitter[1]

    def sharpness(degrees: float) -> float:
        slope = np.tan(np.radians(degrees))
        profiles = (np.bincount((at + _SIDE).astype(int)) for at in (y - slope * x, x + slope * y))
        return sum(float(np.square(profile).sum()) for profile in profiles)

    rough = max(np.arange(-MOST_TILT, MOST_TILT + 0.1, 0.4), key=sharpness)
    return round(float(max(rough + np.arange(-0.4, 0.4, 0.02), key=sharpness)), 2)


def straightened(image: Image.Image, degrees: float) -> Image.Image:
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
