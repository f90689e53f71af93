"""The manual's links lead somewhere, and its pictures are those that the script makes."""

import re
from pathlib import Path

import pytest

from fairdesk.jobs import JOBS, OTHER
from scripts.screenshots import IMAGES, TOURS

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("resources/help/*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def links(page):
    for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', prose(page)):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_every_page_and_picture_is_linked():
    linked = {target for page in PAGES for target, _ in links(page) if target != page}
    assert not {*ROOT.glob("docs/**/*.md"), *IMAGES.iterdir()} - linked


def test_the_script_makes_every_picture():
    made = {f"{job}-{key}.png" for job, tour in TOURS.items() for key in (*tour.pages, "paper")}
    assert made == {picture.name for picture in IMAGES.iterdir()}


@pytest.mark.parametrize("job", [job for job in JOBS if job is not OTHER], ids=lambda job: job.name)
def test_a_jobs_page_names_it_and_its_example_as_start_does(job):
    text = " ".join(prose(ROOT / "docs" / "jobs" / f"{job.name}.md").split())
    assert f"choose **{job.title}** and click **{job.examples[0].title}**" in text
