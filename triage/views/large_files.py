"""Lets one view take uploads that are too large to hold in memory, which no other view may."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from triage.views.access import View


def taking_files(largest: int, too_large: str, back_to: str) -> Callable[[View], View]:
    """Goes below the check of who may open the page: checking the CSRF token reads the whole body to disk."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @wraps(view)
        def take(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            length = request.headers.get("Content-Length", "")
            if length.isdecimal() and int(length) > largest:
                messages.error(request, too_large)
                return redirect(back_to)
            request.upload_handlers = [*request.upload_handlers, TemporaryFileUploadHandler(request)]
            return csrf_protect(view)(request, *args, **kwargs)

        return take

    return decorate
