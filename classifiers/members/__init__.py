"""The model that reads a member's history."""

from functools import cache
from pathlib import Path

from classifiers.contract import ImageScorer, MemberModel


@cache
def load_member_model(folder: Path | None = None) -> MemberModel:
    """Loads once for each process. `folder` holds any trained member method, in place of the shipped one."""
    from classifiers.members.serving import SHIPPED, ServedMembers

    return ServedMembers(folder or SHIPPED)


@cache
def load_image_scorer(folder: Path) -> ImageScorer:
    from classifiers.members.serving import ServedImages

    return ServedImages(folder)
