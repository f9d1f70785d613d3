import hmac


def signature(secret: str, body: bytes) -> str:
    """As Discourse signs its webhooks, and Lantern its own."""
    return "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()


def is_signed(secret: str, body: bytes, claimed: str) -> bool:
    return hmac.compare_digest(signature(secret, body).encode(), claimed.encode(errors="replace"))
