from dataclasses import dataclass, field


@dataclass(frozen=True)
class Size:
    posts: int
    """The least. More come if the faults last longer."""
    posts_per_second: int
    moderators: int
    reading_seconds: float
    patience: float
    """Seconds that Lantern gets for each step of a recovery."""
    left_out: tuple[str, ...] = ()
    """Machines that a single drill has no use for."""
    variables: dict[str, str] = field(default_factory=dict)


FULL = Size(posts=10_000, posts_per_second=20, moderators=20, reading_seconds=15, patience=600)
SHORT = Size(
    posts=200,
    posts_per_second=3,
    moderators=4,
    reading_seconds=3,
    patience=240,
    variables={"DRILL_SHORT": "1", "LANTERN_HUNG_SECONDS": "14", "WEB_CONCURRENCY": "1"},
)
