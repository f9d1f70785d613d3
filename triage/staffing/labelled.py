"""Posts to replay, from a file in which each carries its true level. Nothing of it is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from classifiers.contract import Scorer
from triage import ordering
from triage.connectors.files import posts
from triage.connectors.files.formats import open_source
from triage.connectors.files.options import Options
from triage.connectors.files.rows import Fault
from triage.errors import Refused
from triage.models import Level, Site
from triage.staffing.keywords import has_keyword
from triage.staffing.orders import Arrival
from triage.staffing.replay import check_size
from triage.text.import_reports import REASONS

_SCORED_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class LabelledPost:
    at: datetime
    member: object
    level: str
    title: str
    text: str


def read_labelled(path: Path, options: Options) -> list[LabelledPost]:
    """A row that cannot be read refuses the file, since leaving it out would change the waits."""
    file = posts.check(path, replace(options, labelled=True))
    check_size(file.rows)
    if "level" not in file.source.columns:
        raise Refused(f"This {file.source.format} has no levels. Give a table or JSON with a `level` column.")
    found = []
    with open_source(path, file.options) as source:
        for number, row in source.rows:
            where = f"{source.unit.title()} {number:,}"
            if isinstance(row, Fault):
                raise Refused(f"{where}: {REASONS[row]}.")
            _, member, *others, given = row
            named = bool(str("" if member is None else member).strip())
            # Only the member's id matters here, and a post without one is a case of its own.
            post = posts.as_post((number, member if named else number, *others), file.date_order, file.zone)
            if isinstance(post, Fault):
                raise Refused(f"{where}: {REASONS[post]}.")
            if (level := str(given or "").strip().lower()) not in Level.values:
                raise Refused(f"{where}: The level must be one of {', '.join(Level.values)}.")
            at = post.created_at.astimezone(UTC)
            found.append(LabelledPost(at, post.member if named else number, level, post.title, post.text))
    return found


def arrivals(labelled: Sequence[LabelledPost], scorer: Scorer, site: Site) -> Iterator[Arrival]:
    for start in range(0, len(labelled), _SCORED_AT_ONCE):
        some = labelled[start : start + _SCORED_AT_ONCE]
        found = ordering.findings_of(dict(enumerate((post.title, post.text) for post in some)), scorer)
        for post, findings in zip(some, found.values(), strict=True):
            clock = None
            if reason := ordering.why_it_matters(findings):
                why, sureness = reason
                clock = ordering.Clock(why, "", post.at, ordering.deadline(site, why, post.at, sureness))
            yield Arrival(post.at, post.member, post.level, has_keyword(post.title, post.text), clock)
