from base64 import b64encode

from django import template

register = template.Library()


@register.filter
def jpeg_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
