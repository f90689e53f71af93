import pytest
from PySide6.QtCore import Qt

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.ui.session import Focus
from tests.tables import HIRING, applicants, write_csv


@pytest.fixture
def page(app, tmp_path):
    app.open(write_csv(applicants(1500), tmp_path), **HIRING, only=["expansion", "subgroups"])
    return app.go("rules")


def lines(tab):
    return [[str(cell) for cell in row.cells] for row in tab.table.as_block().rows]


def test_selecting_a_rule_shows_its_versions_and_its_own_rows(app, page):
    app.tab("Rule list")
    tab, result = page.tabs.currentWidget(), app.session.result
    assert "from always guessing" in app.text(tab)
    app.qtbot.keyClick(tab.table, Qt.Key.Key_Down)
    app.wait()
    rule, expanded = result[RULE_LIST].rules[1], result[EXPANSION].rules[1]
    versions = tab.versions.blocks[-1].rows
    assert "Rule 2: if" in app.text(tab)
    assert len(versions) == 2 ** len(rule.conditions)
    assert [row.cells[-1] for row in versions].index("chosen") == expanded.chosen
    assert tab.rows.model().rowCount() == rule.covered


def test_sorting_and_searching_keep_the_details_with_the_line(app, page):
    app.tab("Rule list")
    tab = page.tabs.currentWidget()
    everything = lines(tab)
    tab.table.sortByColumn(3, Qt.SortOrder.DescendingOrder)
    app.type("Search the rules", "sex is female")
    shown = lines(tab)
    assert 0 < len(shown) < len(everything)
    assert all("female" in line[1] for line in shown)
    people = [int(line[3]) for line in shown]
    assert people == sorted(people, reverse=True)
    tab.table.selectRow(len(shown) - 1)
    app.wait()
    assert f"Rule {shown[-1][0]}: if {shown[-1][1]}" in app.text(tab)
    assert tab.rows.model().rowCount() == people[-1]
    app.type("Search the rules", "no such words")
    assert "Nothing has those words" in app.text(tab)
    assert not tab.rows.isVisible()


def test_a_link_narrows_the_lists_to_the_finding(app, page):
    tab = page.tabs.currentWidget()
    everything = lines(tab)
    app.tab("Subgroups")
    focus = Focus((("sex", "female"),), (Condition("district", "==", "north"),))
    app.session.navigate("rules", focus)
    app.wait()
    assert "bear on women, where district is north" in app.text(tab)
    assert lines(tab)
    for conditions, *rest in lines(tab):
        assert "female" in conditions or "north" in conditions
        assert "is male" not in conditions and "south" not in conditions
        assert [conditions, *rest] in everything
    assert lines(tab)[0][0].removeprefix("If ").partition(", then")[0] in app.text(tab.details)
    app.click("Show all")
    assert lines(tab) == everything


def test_contexts_follow_the_column_that_is_obscured(app, page):
    app.tab("Contexts")
    tab = page.tabs.currentWidget()
    assert "sex is female" in [line[0] for line in lines(tab) if line[-1] == "yes"]
    assert "Share of the group" in tab.workings.blocks[-1].header
    app.pick("Score against", "race alone")
    assert app.session.result[EXPANSION].obscured == ("race",)
    assert "sex is female" not in [line[0] for line in lines(tab) if line[-1] == "yes"]


def test_subgroups_and_the_three_scores_are_a_click_away(app, page):
    app.tab("Subgroups")
    assert "Subgroup 1: if" in app.text(page)
    app.tab("Three scores")
    app.click("Compare the three scores")
    assert "relearning score is unreliable" in app.text(page)
    kinds = {line[0].split()[0] for line in lines(page.tabs.currentWidget())}
    assert kinds == {"Rule", "Subgroup"}


def test_a_search_that_finds_nothing_says_so_on_every_tab(app, tmp_path):
    path, settings = write_csv(applicants(100), tmp_path), {"rules.min_covered": 100}
    app.open(path, **HIRING, only=["rule_scores"], settings=settings)
    page = app.go("rules")
    assert "No rule was found" in app.text(page)
    for title, words in [
        ("Contexts", "None is confirmed"),
        ("Subgroups", "None was found"),
        ("Three scores", "no rule to score"),
    ]:
        app.tab(title)
        assert words in app.text(page)


def test_a_rule_its_context_and_its_finding_lead_to_each_other(app, tmp_path):
    app.open(write_csv(applicants(3000), tmp_path), **HIRING, only=["expansion", "findings"])
    page, found = app.go("rules"), app.session.result[EXPANSION]
    ranked = page.tabs.currentWidget()
    assert "Rank 1: if" in app.text(ranked)
    line = next(at for at, each in enumerate(found.ranking) if each.kind == "indirect")
    leaning = found.ranking[line]
    app.click_item(ranked.table, ranked.table.model().index(line, 0))
    assert "only because district reveals race" in app.text(ranked)
    assert "fit that alone" not in app.text(ranked)
    app.click("Every version of the rule, and its counts")
    assert f"{found.contexts[leaning.context].covered:,} people fit that alone" in app.text(ranked)
    assert ranked.rows.model().rowCount() == leaning.covered
    app.click("Its context")
    assert "Context: district is north" in app.text(page)
    app.click("Its rule")
    assert page.tabs.currentWidget() is ranked and ranked.table.selected == line
    app.click("The finding")
    finding = app.session.result[FINDINGS].findings[app.window.page("findings").list.currentRow()]
    assert app.window.current_key == "findings"
    assert finding.group == (("race", "B"),) and "district" in finding.through
