"""Turns an uploaded file into Lantern's own JPEG, so that nothing but pixels is ever stored or served."""

import math
import threading
from dataclasses import dataclass
from io import BytesIO

from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError

from triage.errors import Refused

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LARGEST_FILE = 15 * 2**20
MOST_PIXELS = 52_000_000
LONGEST_SIDE = 30_000
# By area and not by side, so that the words in a long screenshot can still be read.
KEPT_PIXELS = 4_000_000
_TOO_MANY = f"The image is over {MOST_PIXELS // 10**6} megapixels, or {LONGEST_SIDE:,} pixels on a side."
# Dark and light writing on a clear background both show on it.
_BACKDROP = (150, 150, 150)
_BLURRED_SIZE = (96, 72)
# The largest image takes several hundred megabytes to decode, and a web process has eight threads.
_decoding = threading.Lock()


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    blurred: bytes
    animated: bool


def from_upload(file: bytes) -> Picture:
    try:
        with Image.open(BytesIO(file), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
                raise Refused(_TOO_MANY)
            with _decoding:
                # A phone's JPEG can hold a second picture, such as a depth map, which is no animation.
                animated = image.format != "MPO" and getattr(image, "is_animated", False)
                pixels = _pixels(image)
    except UnidentifiedImageError:
        raise Refused("The body must be the bytes of a JPEG, PNG, WebP or GIF file.") from None
    except Image.DecompressionBombError:
        raise Refused(_TOO_MANY) from None
    except Refused:
        raise
    except Exception:
        # Pillow's decoders raise a dozen kinds of error, for files that are all simply broken.
        raise Refused("The image is damaged or incomplete.") from None
    return Picture(_jpeg(pixels), _jpeg(_blurred(pixels)), animated)


def _pixels(image: Image.Image) -> Image.Image:
    """Upright, no larger than is kept, and on a new canvas, which has no metadata."""
    image.draft("RGB", _kept_size(image))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        # Converting 16-bit grey would clip nearly all of it to white.
        image = image.point(lambda grey: grey / 256).convert("L")
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image = image.resize(_kept_size(image), reducing_gap=2)
    canvas = Image.new("RGB", image.size, _BACKDROP)
    canvas.paste(image, mask=image if image.mode == "RGBA" else None)
    return canvas


def _kept_size(image: Image.Image) -> tuple[int, int]:
    scale = min(1, math.sqrt(KEPT_PIXELS / (image.width * image.height)))
    return max(int(image.width * scale), 1), max(int(image.height * scale), 1)


def _blurred(image: Image.Image) -> Image.Image:
    """Made from 48 grey pixels, so there is nothing to sharpen, and no colour of blood."""
    few = image.resize((8, 6), Image.Resampling.BOX).convert("L")
    return few.resize(_BLURRED_SIZE).filter(ImageFilter.GaussianBlur(6))


def _jpeg(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "JPEG", quality=88)
    return file.getvalue()
