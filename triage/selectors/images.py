from django.db.models import QuerySet

from triage.models import User
from triage.models.images import Image
from triage.selectors.access import scoped


def images_of(user: User) -> QuerySet[Image]:
    """Only clinicians see the images of a case that is held after a withdrawal."""
    images = scoped(Image.objects.select_related("post__member"), user, "post__forum")
    return images if user.is_clinician else images.filter(post__member__held_until=None)


def pixels_of(image_id: int) -> bytes | None:
    """None once it has been erased. Whoever calls this audits the reading."""
    jpeg = Image.objects.filter(pk=image_id).values_list("jpeg", flat=True).first()
    return None if jpeg is None else bytes(jpeg)
