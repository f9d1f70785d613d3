"""A replay's waits in words, as JSON and as a plot."""

from datetime import timedelta

from triage.models import Level
from triage.staffing.replay import LEVELS, Replay

ORDER_LABELS = {"lantern": "Lantern", "keyword_first": "Keywords first", "oldest_first": "Oldest first"}


def length(wait: timedelta) -> str:
    seconds = wait.total_seconds()
    for unit, size, limit in (("s", 1, 90), ("min", 60, 90), ("h", 3600, 48)):
        if seconds / size < limit:
            return f"{round(seconds / size, 1):g} {unit}"
    return f"{seconds / 86_400:,.1f} days"


def team(result: Replay) -> str:
    busy = "more than there is time for" if result.load > 1 else f"{result.load:.0%} of the time there is"
    people = "1 moderator takes" if result.moderators == 1 else f"{result.moderators} moderators take"
    return f"{people} {length(result.reading_time)} to read a post. Reading them all takes {busy}."


def rows(result: Replay) -> list[tuple[str, str, list[tuple[str, ...]]]]:
    """Each level, its posts, and each order with its median, 90th-percentile and longest wait."""
    return [
        (
            str(Level(level).label),
            f"{waits.posts:,}",
            [(name, *map(length, result.waits[order][level][1:])) for order, name in ORDER_LABELS.items()],
        )
        for level, waits in result.waits["lantern"].items()
    ]


def ninetieth_minutes(result: Replay) -> tuple[list[str], dict[str, list[float]]]:
    """The levels, and each order's wait at them."""
    series = {
        ORDER_LABELS[order]: [round(waits.ninetieth.total_seconds() / 60, 2) for waits in by_level.values()]
        for order, by_level in result.waits.items()
    }
    return [str(Level(level).label) for level in result.waits["lantern"]], series


def as_json(result: Replay) -> dict[str, dict[str, float | None]]:
    return {
        order: {
            level.value: round(waits[level].ninetieth.total_seconds(), 3) if level in waits else None
            for level in LEVELS
        }
        for order, waits in result.waits.items()
    }


def as_text(result: Replay) -> str:
    table: list[tuple[str, ...]] = [("Level", "Posts", "Order", "Median", "90th percentile", "Longest")]
    table += [(level, posts, *order) for level, posts, orders in rows(result) for order in orders]
    lines = ("{:<16}{:>8}  {:<15}{:>12}{:>17}{:>12}".format(*row) for row in table)
    return "\n".join([team(result), "", *lines])


def as_html(result: Replay) -> str:
    from plotly import graph_objects

    levels, series = ninetieth_minutes(result)
    bars = [graph_objects.Bar(name=name, x=levels, y=waits, text=waits) for name, waits in series.items()]
    layout = {"title": team(result), "yaxis": {"type": "log", "title": "90th-percentile wait, in minutes"}}
    return graph_objects.Figure(bars, layout).to_html()
