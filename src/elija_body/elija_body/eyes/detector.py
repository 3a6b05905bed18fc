"""The detector node's core: DETR (Carion et al., 2020), or any detector that transformers loads."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from elija_core.settings import Settings

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp")

_ENCODINGS = {  # Those of sensor_msgs/Image, as Pillow's mode and raw layout.
    "rgb8": ("RGB", "RGB"),
    "bgr8": ("RGB", "BGR"),
    "rgba8": ("RGB", "RGBX"),
    "bgra8": ("RGB", "BGRX"),
    "mono8": ("L", "L"),
}

_RESNET_NAMES = {
    rf"model\.{old}\.": f"model.{new}."
    for timm, place, own in (("conv", 0, "convolution"), ("bn", 1, "normalization"))
    for old, new in [
        (f"{timm}1", f"embedder.embedder.{own}"),
        *(
            (rf"layer{stage + 1}\.(\d)\.{part}", rf"encoder.stages.{stage}.layers.\1.{name}.{own}")
            for stage in range(4)
            for part, name in [
                (rf"downsample\.{place}", "shortcut"),
                *((f"{timm}{layer + 1}", f"layer.{layer}") for layer in range(3)),
            ]
        ),
    ]
}


class DetectorSettings(Settings):
    model: str = "facebook/detr-resnet-50"
    """A name on the Hugging Face hub, or a folder."""
    pictures: str = ""
    """A folder of pictures to look at in turn, in place of the camera's topic."""
    picture_s: float = Field(20, gt=0, le=3600)
    """How long each of those pictures stays in view."""
    short_side: int = Field(480, ge=128, le=1333)
    """Pictures are scaled to this many pixels. DETR was trained on 480 to 800."""
    least_score: float = Field(0.25, ge=0, le=1)
    """Detections with lower scores are not published."""


@dataclass(frozen=True)
class Box:
    """A detection, in pixels from the top left."""

    label: str
    score: float
    centre: tuple[float, float]
    size: tuple[float, float]


class Detector:
    Settings = DetectorSettings

    def __init__(self, settings: DetectorSettings) -> None:
        self.settings = settings
        self.pictures = pictures_in(Path(settings.pictures)) if settings.pictures else []
        try:
            torch, transformers, _ = map(importlib.import_module, ("torch", "transformers", "PIL"))
        except ImportError as error:
            raise ValueError(f"the detector needs {error.name}: install elija[eyes]") from error
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        torch.set_num_threads(1)  # Speech comes first.
        self._no_gradients = torch.inference_mode
        self._processor: Any = transformers.AutoImageProcessor.from_pretrained(settings.model)
        config = transformers.AutoConfig.from_pretrained(settings.model)
        names = None
        if getattr(getattr(config, "backbone_config", None), "backbone", "") == "resnet50":
            # transformers' own ResNet is timm's by other names, and needs no torchvision.
            config.backbone_config = transformers.ResNetConfig(out_indices=[1, 2, 3, 4])
            names = _RESNET_NAMES
        self._model, loaded = transformers.AutoModelForObjectDetection.from_pretrained(
            settings.model, config=config, key_mapping=names, output_loading_info=True
        )
        if loaded["missing_keys"]:
            raise ValueError(f"{settings.model} has no weights for {min(loaded['missing_keys'])}")

    def detect(self, picture: NDArray[np.uint8]) -> list[Box]:
        """What is in an RGB picture (height, width, 3), likeliest first."""
        side = self.settings.short_side
        inputs = self._processor(
            images=picture,
            size={"shortest_edge": side, "longest_edge": 2 * side},
            input_data_format="channels_last",
            return_tensors="pt",
        )
        with self._no_gradients():
            [found] = self._processor.post_process_object_detection(
                self._model(**inputs), self.settings.least_score, [picture.shape[:2]]
            )
        columns = (found[key].tolist() for key in ("labels", "scores", "boxes"))
        names = self._model.config.id2label
        boxes = [
            Box(names[label], score, ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0))
            for label, score, (x0, y0, x1, y1) in zip(*columns, strict=True)
        ]
        return sorted(boxes, key=lambda box: -box.score)


def pictures_in(folder: Path) -> list[Path]:
    found = sorted(
        path
        for path in folder.expanduser().iterdir()
        if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".")
    )
    if not found:
        raise ValueError(f"{folder} holds no pictures ({', '.join(PICTURE_SUFFIXES)})")
    return found


def read_picture(path: Path) -> NDArray[np.uint8]:
    """As RGB, and upright however the camera was held."""
    from PIL import Image, ImageOps

    with Image.open(path) as picture:
        return np.array(ImageOps.exif_transpose(picture).convert("RGB"))


def picture_from(
    data: bytes, encoding: str, width: int, height: int, step: int
) -> NDArray[np.uint8]:
    """The fields of a sensor_msgs/Image, as RGB."""
    from PIL import Image

    if encoding not in _ENCODINGS:
        raise ValueError(f"the camera sends {encoding!r}; use {', '.join(_ENCODINGS)}")
    mode, layout = _ENCODINGS[encoding]
    return np.array(
        Image.frombytes(mode, (width, height), data, "raw", layout, step).convert("RGB")
    )
