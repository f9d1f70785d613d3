"""The member's own data as a file."""

import json
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from triage.selectors.images import pixels_of

NAME = "my-lantern-data"


def own_data(data: dict[str, Any]) -> HttpResponseBase:
    """JSON, or for a member with images, a zip file of that and the images."""
    document = json.dumps(data, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
    images = {image["file"]: image["id"] for post in data["posts"] for image in post["images"]}
    response: HttpResponseBase
    if images:
        response = StreamingHttpResponse(_zipped(document, images), content_type="application/zip")
    else:
        response = HttpResponse(document, content_type="application/json")
    response["Content-Disposition"] = f'attachment; filename="{NAME}.{"zip" if images else "json"}"'
    return response


class _Pipe(BytesIO):
    """With no `tell`, ZipFile writes straight on and never goes back, so what it has written can be sent."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(document: str, images: dict[str, int]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        archive.writestr(f"{NAME}.json", document)
        for name, image_id in images.items():
            if jpeg := pixels_of(image_id):
                archive.writestr(name, jpeg)
            yield pipe.drain()
    yield pipe.drain()
