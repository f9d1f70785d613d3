import json
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.utils.module_loading import import_string

from triage.connectors.files.rows import LABELLED_FIELDS
from triage.errors import Refused
from triage.management.base import LanternCommand
from triage.management.files import add_file_arguments, asking_for_options, file_options
from triage.models import Forum, Site
from triage.selectors.access import forum_named
from triage.selectors.arrivals import arrivals_between
from triage.staffing import labelled, report
from triage.staffing.forms import PeriodForm, TeamForm
from triage.staffing.orders import Arrival
from triage.staffing.replay import replay


class Command(LanternCommand):
    help = "Replays posts to a team, and gives the wait at each level under three orders of reading."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, nargs="?", help="Posts with `text`, `created_at` and a true `level`.")
        add("--first-day", metavar="DATE", help="With no file: replay stored posts from this day,")
        add("--last-day", metavar="DATE", help="up to and including this one,")
        add("--source", metavar="NAME", help="of this forum, or by default of all.")
        add("--moderators", metavar="N", help="On duty at all hours. The default is 2.")
        add("--minutes", metavar="N", help="To read one post. The default keeps the team 90%% busy.")
        add("--json", action="store_true", help="Print only the 90th-percentile waits, in seconds.")
        add("--plot", type=Path, metavar="FILE", help="Also draw the waits in this new HTML file.")
        add_file_arguments(parser, LABELLED_FIELDS)

    def handle(self, file: Path | None, plot: Path | None, **given: Any) -> None:
        team = _checked(TeamForm(given))
        if bool(file) == bool(given["first_day"] or given["last_day"] or given["source"]):
            raise Refused("Give either a file, or --first-day and --last-day.")
        if plot and (plot.exists() or not plot.parent.is_dir()):
            raise Refused(f"The plot needs a new file in a folder that exists, and {plot} is not one.")
        result = replay(_from_file(file, given) if file else _stored(given), **team)
        self.stdout.write(json.dumps(report.as_json(result)) if given["json"] else report.as_text(result))
        if plot:
            plot.write_text(report.as_html(result), encoding="utf-8")


def _checked(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refused(f"--{name.replace('_', '-')}: {errors[0]}")
    return form.cleaned_data


def _from_file(file: Path, given: dict[str, Any]) -> list[Arrival]:
    options = file_options(given, LABELLED_FIELDS)
    with asking_for_options():
        # Waits are the same in every zone, but for the hour when the clocks change.
        posts = labelled.read_labelled(file, replace(options, time_zone=options.time_zone or "UTC"))
    return list(labelled.arrivals(posts, import_string(settings.SCORER)(), Site.get()))


def _stored(given: dict[str, Any]) -> list[Arrival]:
    forums = Forum.objects.all()
    if given["source"]:
        forums = forums.filter(pk=forum_named(given["source"]).pk)
    arrivals, _ = arrivals_between(forums, **_checked(PeriodForm(given)))
    return arrivals
