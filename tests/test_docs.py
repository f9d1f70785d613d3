import json
import re
import subprocess

import pytest

from lantern.home import SOURCE
from triage import jobs
from triage.actions import forums

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def test_the_api_page_s_examples_give_what_it_shows(live_server, forum):
    for job in jobs.JOBS:
        jobs.worked(job)
    variables = f"LANTERN_URL={live_server.url} TOKEN={forums.issue_token(forum=forum)}; export no_proxy='*'"
    page = (SOURCE / "docs" / "api.md").read_text()
    examples = re.findall(r"```sh\n(.*?)```\n```json\n(.*?)```", page, re.DOTALL)
    assert len(examples) == page.count("curl ") > 0
    for command, shown in examples:
        reply = subprocess.run(
            ["sh", "-c", f"{variables}\n{command}"], capture_output=True, check=True
        ).stdout
        expected = re.escape(json.dumps(json.loads(shown), ensure_ascii=False)).replace("…", ".+")
        assert re.fullmatch(expected, json.dumps(json.loads(reply))), reply


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
