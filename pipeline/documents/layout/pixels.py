"""Operations on a page's pixels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from pipeline.documents.layout.page import PIXELS_PER_POINT, Box

Mask = NDArray[np.bool_]


def window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = box.in_pixels()
    return slice(top, bottom), slice(left, right)


def mask_of(boxes: Iterable[Box], like: Mask) -> Mask:
    mask = np.zeros_like(like)
    for box in boxes:
        mask[window(box)] = True
    return mask


def widened(pixels: NDArray[Any], size: float, pick: np.ufunc = np.maximum) -> NDArray[Any]:
    """The most, or the least, in the square around each pixel."""
    return _swept(_swept(pixels, size, 0, pick), size, 1, pick)


def opened(mask: Mask, length: float, axis: int) -> Mask:
    """The stretches that are at least so long."""
    return _swept(_swept(mask, length, axis, np.minimum), length, axis, np.maximum)


def components(mask: Mask, least: float, origin: Box | None = None) -> Iterator[tuple[Box, Mask]]:
    """Those that are `least` points long. `origin` is where a mask of less than a page lies."""
    left, top, _, _ = origin.in_pixels() if origin else (0, 0, 0, 0)
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    for label, (down, across) in enumerate(ndimage.find_objects(labels), 1):
        edges = (left + across.start, top + down.start, left + across.stop, top + down.stop)
        box = Box(*(edge / PIXELS_PER_POINT for edge in edges))
        if max(box.width, box.height) >= least:
            yield box, labels[down, across] == label


def _swept(pixels: NDArray[Any], length: float, axis: int, pick: np.ufunc) -> NDArray[Any]:
    """SciPy's minimum and maximum filters, by doubling the reach, which is far quicker."""
    half = round(length) // 2
    padding = [(half, half) if each == axis else (0, 0) for each in range(2)]
    swept, reach = np.moveaxis(np.pad(pixels, padding, mode="edge"), axis, 0), 1
    while step := min(reach, 2 * half + 1 - reach):
        swept, reach = pick(swept[:-step], swept[step:]), reach + step
    return np.moveaxis(swept, 0, axis)
