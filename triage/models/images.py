from django.db import models
from django.utils import timezone

from triage.models.posts import Post


class WithoutPixels(models.Manager["Image"]):
    def get_queryset(self) -> models.QuerySet["Image"]:
        return super().get_queryset().defer("jpeg")


class Image(models.Model):
    """A picture in a post, as Lantern encoded it. The uploaded file is never kept."""

    FLAGGED_FROM = 0.5

    post = models.ForeignKey(Post, models.CASCADE, related_name="images", db_index=False)
    digest = models.CharField(max_length=40, help_text="Of the file as it was sent.")
    jpeg = models.BinaryField()
    blurred = models.BinaryField(help_text="A JPEG in which nothing can be made out.")
    animated = models.BooleanField(help_text="Only the first frame was kept.")
    received_at = models.DateTimeField(default=timezone.now)
    live = models.BooleanField()
    model = models.CharField(max_length=100, db_index=True, help_text="The image model that last tried it.")
    score = models.FloatField(null=True, help_text="The highest that any image model has given it.")

    objects = WithoutPixels()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["post", "digest"], name="one_image_per_digest")]

    @property
    def flagged(self) -> bool:
        return (self.score or 0) >= self.FLAGGED_FROM
