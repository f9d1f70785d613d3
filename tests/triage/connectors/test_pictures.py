from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, PngImagePlugin

from tests.members import picture
from triage.connectors import pictures
from triage.errors import Refused


def kept(file):
    return Image.open(BytesIO(pictures.from_upload(file).jpeg))


def exif(**tags):
    found = Image.Exif()
    found.update({ExifTags.Base[name]: value for name, value in tags.items()})
    return found


@pytest.mark.parametrize("kind", pictures.FORMATS)
def test_only_pixels_are_kept(kind):
    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "marker")
    extras = {"exif": exif(Artist="marker"), "comment": b"marker", "xmp": b"marker", "pnginfo": text}
    file = picture(kind=kind, **extras)
    assert b"marker" in file
    made = pictures.from_upload(file + b"marker")
    assert b"marker" not in made.jpeg + made.blurred
    assert kept(file).getpixel((5, 5)) == pytest.approx((0, 0, 128), abs=4)


def test_a_photograph_is_turned_upright():
    assert kept(picture(kind="JPEG", exif=exif(Orientation=6))).size == (48, 64)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", 150),
        ("I;16", 16_384, "PNG", 64),
        ("1", 1, "PNG", 255),
        ("LA", (30, 255), "PNG", 30),
        ("CMYK", (0, 0, 0, 255), "JPEG", 0),
    ],
)
def test_every_kind_of_pixel_keeps_its_look(mode, colour, kind, shown):
    assert kept(picture(colour, kind=kind, mode=mode)).getpixel((5, 5)) == pytest.approx([shown] * 3, abs=3)


def test_a_large_image_shrinks_and_a_long_screenshot_does_not():
    assert kept(picture(size=(4000, 4000), kind="JPEG")).size == (2000, 2000)
    assert kept(picture(size=(400, 9000))).size == (400, 9000)


def test_an_animation_is_known_for_one():
    moving = picture(kind="GIF", save_all=True, append_images=[Image.new("RGB", (64, 48), "red")])
    assert [pictures.from_upload(file).animated for file in (moving, picture(kind="GIF"))] == [True, False]


def test_the_blurred_copy_has_no_detail_and_no_colour():
    stripes = Image.new("RGB", (640, 480), "white")
    for x in range(0, 640, 40):
        stripes.paste("red", (x, 0, x + 20, 480))
    stripes.save(file := BytesIO(), "PNG")
    blurred = Image.open(BytesIO(pictures.from_upload(file.getvalue()).blurred))
    darkest, lightest = blurred.getextrema()
    assert blurred.mode == "L"
    assert lightest - darkest < 5


@pytest.mark.parametrize(
    ("file", "why"),
    [
        (b"", "JPEG, PNG, WebP or GIF"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "JPEG, PNG, WebP or GIF"),
        (picture(kind="TIFF"), "JPEG, PNG, WebP or GIF"),
        (picture(size=(640, 480), kind="JPEG")[:900], "damaged"),
        (picture(0, (8000, 7000), mode="1"), "megapixels"),
        (picture(0, (30_001, 1), mode="1"), "on a side"),
    ],
    ids=["empty", "svg", "tiff", "cut short", "too many pixels", "too long"],
)
def test_a_bad_file_is_refused_with_the_reason(file, why):
    with pytest.raises(Refused, match=why):
        pictures.from_upload(file)


@settings(max_examples=150)
@given(st.sampled_from(pictures.FORMATS), st.integers(0, 700), st.binary(max_size=3))
def test_a_corrupted_file_gives_a_jpeg_or_a_refusal(kind, place, noise):
    file = picture(kind=kind)
    place %= len(file)
    try:
        image = kept(file[:place] + noise + file[place + 2 :])
    except Refused:
        return
    assert image.format == "JPEG"
