"""RapidOCR's reading of one picture, kept in the cache."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pipeline.documents.scans.straightening import straightened, tilt_of
from pipeline.files import cache_folder, write_text

_RECIPE = 1
"""Part of the cache's key: raise it when the same picture would be read differently."""
_DETECTION_PIXELS = 2_200_000
_UPRIGHT = 1.5
_SURE = 0.85
_LONE = re.compile(r"[^\W_]+|[／○╳×√]")

Pixels = NDArray[np.uint8]


@dataclass(frozen=True, slots=True)
class Strip:
    """A stretch of one printed line. Distances are in pixels of the straightened picture."""

    text: str
    centres: Sequence[Sequence[float]]
    """The x and y of each character but the spaces."""
    confidences: Sequence[float]
    thickness: float
    """Across the line, with the margin that the detector leaves."""
    vertical: bool


@dataclass(frozen=True, slots=True)
class Recognition:
    degrees: float
    """The turn that straightens the picture."""
    strips: Sequence[Strip]


def recognise(image: Image.Image, *, level: bool = False) -> Recognition:
    """`level` says that the picture is known to need no turning."""
    key = hashlib.sha256(f"{_RECIPE} {version('rapidocr')} {image.size}".encode() + image.tobytes())
    path = cache_folder("ocr") / f"{key.hexdigest()[:32]}.json"
    with suppress(FileNotFoundError, ValueError):
        stored = json.loads(path.read_bytes())
        return Recognition(stored["degrees"], [Strip(**strip) for strip in stored["strips"]])
    recognition = _recognise(image, level)
    write_text(path, json.dumps(asdict(recognition), ensure_ascii=False))
    return recognition


def _recognise(image: Image.Image, level: bool) -> Recognition:
    degrees = 0.0 if level else tilt_of(image)
    pixels, quads = _detect(straightened(image, degrees))
    if not level and _is_upside_down(pixels, quads):
        degrees += 180
        pixels, quads = _detect(straightened(image, degrees))
    strips = list(_read(pixels, quads))
    if strips:
        lone = _read(pixels, list(_overlooked(pixels, quads, median(s.thickness for s in strips))))
        strips += (s for s in lone if _LONE.fullmatch(s.text) and min(s.confidences) > 0.5)
    return Recognition(degrees, strips)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.return_word_box": True,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_type": "max",
            # A batch is padded to its longest line, and more threads spend more CPU time in all.
            "Rec.rec_batch_num": 1,
            "Rec.rec_img_shape": [3, 48, 96],
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )


def _detect(image: Image.Image) -> tuple[Pixels, list[NDArray[Any]]]:
    """Lines are found in a smaller copy, which is quicker, and then read at full size."""
    zoom = min(1.0, (_DETECTION_PIXELS / (image.width * image.height)) ** 0.5)
    size = (max(32, round(image.width * zoom)), max(32, round(image.height * zoom)))
    small = np.asarray(image.resize(size, Image.Resampling.LANCZOS))
    boxes = _engine()(small, use_det=True, use_cls=False, use_rec=False).boxes
    back = np.divide(image.size, size)
    return np.asarray(image), [] if boxes is None else list((boxes * back).astype(np.float32))


def _crop(pixels: Pixels, quad: NDArray[Any]) -> Pixels:
    """A vertical line is laid on its side, with its top to the left."""
    from rapidocr.utils.process_img import get_rotate_crop_image

    return np.asarray(get_rotate_crop_image(pixels, quad.copy()))


def _is_upside_down(pixels: Pixels, quads: Sequence[NDArray[Any]]) -> bool:
    """Whether the longest lines read poorly, and better when they are turned round."""

    def score(crops: list[Pixels]) -> float:
        return float(np.mean(_engine().recognize_txt(crops).scores))

    longest = sorted(quads, key=lambda quad: -np.ptp(quad, axis=0).max())[:3]
    crops = [crop[:, : 8 * len(crop)] for crop in (_crop(pixels, quad) for quad in longest)]
    if not crops or (upright := score(crops)) > _SURE:
        return False
    return score([np.ascontiguousarray(crop[::-1, ::-1]) for crop in crops]) > upright + 0.1


def _read(pixels: Pixels, quads: Sequence[NDArray[Any]]) -> Iterator[Strip]:
    for quad in quads:
        crop = _crop(pixels, quad)
        result = _engine().recognize_txt([crop])
        text, found = result.txts[0], result.word_results[0]
        if not text.strip():
            continue
        if text in ("1", "一", "7") and _is_slash(crop):
            text = "／"
        across, down = (float(np.linalg.norm(quad[corner] - quad[0])) for corner in (1, 3))
        vertical = down >= _UPRIGHT * across
        ends = np.roll(quad, -1, axis=0) if vertical else quad
        start, end = (ends[0] + ends[3]) / 2, (ends[1] + ends[2]) / 2
        shares = [(step + 0.5) / found.line_txt_len for word in found.word_cols for step in word]
        yield Strip(
            text.strip(),
            [[round(float(at), 1) for at in start + share * (end - start)] for share in shares],
            [sure for char, sure in zip(text, found.confs, strict=True) if not char.isspace()],
            round(across if vertical else down, 1),
            vertical,
        )


def _is_slash(crop: Pixels) -> bool:
    """The mark of a written question in a table of keys, which the model takes for a number."""
    grey = crop.mean(axis=2)
    ys, xs = np.nonzero(grey < (grey.min() + grey.max()) / 2)
    slanted = len(xs) > 2 and 0.5 * ys.std() < xs.std() < 2 * ys.std()
    return bool(slanted and abs(np.corrcoef(xs, ys)[0, 1]) > 0.9)


def _overlooked(
    pixels: Pixels, quads: Sequence[NDArray[Any]], thickness: float
) -> Iterator[NDArray[Any]]:
    """Lone characters, such as the keys in a grid, which the detector often passes over."""
    import cv2

    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 31, 30)
    covered = np.zeros_like(ink)
    for quad in quads:
        cv2.fillConvexPoly(covered, quad.astype(np.int32), (1,))
    joined = cv2.dilate(ink, np.ones((3, max(1, round(thickness / 6))), np.uint8))
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:]:
        sized = 0.35 * thickness < height < thickness and width < 1.5 * thickness
        if sized and covered[top : top + height, left : left + width].mean() < 0.3:
            pad = 0.2 * height
            across = max(pad, (height - width) / 2 + pad)
            x0, x1, y0, y1 = left - across, left + width + across, top - pad, top + height + pad
            yield np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], np.float32)
