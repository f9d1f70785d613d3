from typing import Any, Literal

from ninja import Router
from ninja.errors import HttpError
from pydantic import BaseModel

from triage.actions import images
from triage.api import schemas
from triage.api.routes import ERRORS, PROBLEMS, ForumRequest, PathId
from triage.connectors.pictures import FORMATS, LARGEST_FILE
from triage.errors import Gone, Refused

router = Router()

_FILE = {"schema": {"type": "string", "format": "binary"}}
_BODY = {"required": True, "content": {f"image/{name.lower()}": _FILE for name in FORMATS}}


class ImageOut(BaseModel):
    outcome: Literal["accepted", "unchanged", "no_consent", "deleted"]
    error: str | None = None


@router.post(
    "/post-images/{path:post_id}",
    response={200: ImageOut, 404: schemas.Problem, **PROBLEMS},
    exclude_none=True,
    openapi_extra={"requestBody": _BODY},
)
def send_image(request: ForumRequest, post_id: PathId) -> dict[str, Any]:
    """Adds an image to a post that Lantern holds. The body is the file itself."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length) > LARGEST_FILE:
        raise HttpError(413, f"The image is over {LARGEST_FILE // 2**20} MB. Send a smaller copy.")
    try:
        receipt = images.accept_image(forum=request.auth, post_id=post_id, file=request.body)
    except Refused as refusal:
        raise HttpError(404 if isinstance(refusal, Gone) else 422, str(refusal)) from None
    return {"outcome": receipt.value, "error": ERRORS.get(receipt)}
