from itertools import combinations

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.formats.dataset import Dataset, Pair, Usage, Word
from annotation.studies.importing import study_create
from annotation.studies.models import Flag, Judgment, Role
from annotation.studies.onboarding import exercises_add_examples
from tests import samples
from tests.browser.steps import PASSWORD, passages
from usagelab.accounts.models import User
from usagelab.accounts.services import user_add


@pytest.fixture
def desk(transactional_db, live_server, browser, client, monkeypatch):
    """`desk(study)` is the page of an annotator who has the first pair on the screen."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread

    def open_page(study, work=True, **options):
        user = User.objects.create_user("scripted", password=PASSWORD)
        user_add(user, study, Role.ANNOTATOR)
        client.force_login(user)
        page = browser(**options)
        cookie = {"name": "usagelab_session", "value": client.session.session_key, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.goto(f"{live_server.url}/annotate/{study.pk}/")
        if work:
            page.get_by_role("button", name="I agree").click()
            passages(page)
        return page

    return open_page


def stored(page):
    """Each standing judgment's value and comment, by its two texts, once the page says that all is saved."""
    expect(page.locator("#saving")).to_have_text("Saved")
    rows = Judgment.objects.counted().select_related("pair__first", "pair__second")
    return {frozenset([j.pair.first.context, j.pair.second.context]): (j.value, j.comment) for j in rows}


def test_the_target_is_marked_by_code_point_and_text_stays_text(desk):
    emoji, arabic = "👩‍🚀😀 <script>x</script> a plane", "رأيت طائرة في السماء"
    usages = [Usage("a", emoji, ((len(emoji) - 5, len(emoji)),)), Usage("b", arabic, ((5, 10),))]
    page = desk(study_create(Dataset([Word("plane", usages, [Pair("a", "b")])]), "scripts"))
    assert set(passages(page)) == {emoji, arabic}
    seen = page.locator(".passage").evaluate_all(
        "all => all.map(each => [each.querySelector('mark').textContent, getComputedStyle(each).direction])"
    )
    assert sorted(seen) == [["plane", "ltr"], ["طائرة", "rtl"]]


def test_a_double_click_and_a_held_key_each_judge_one_pair(desk):
    page = desk(samples.study("sample"))
    first = frozenset(passages(page))
    page.get_by_role("button", name="Identical").dblclick()
    second = frozenset(passages(page))
    for _ in range(5):
        page.keyboard.down("2")
    page.keyboard.up("2")
    assert stored(page) == {first: (4, ""), second: (2, "")}
    expect(page.locator("#count")).to_have_text("2 judged, 14 left")


def test_commenting_and_going_back_after_a_reload(desk):
    page = desk(samples.study("sample"))
    first = passages(page)
    page.keyboard.press("c")
    page.keyboard.type("sense 2 or 3?")
    page.keyboard.press("Enter")
    page.keyboard.press("1")
    assert stored(page) == {frozenset(first): (1, "sense 2 or 3?")}
    second = passages(page)

    page.reload()
    assert passages(page) == second
    page.keyboard.press("ArrowLeft")
    assert passages(page) == first
    expect(page.get_by_role("button", name="Unrelated")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("3")
    assert passages(page) == second
    assert stored(page) == {frozenset(first): (3, "sense 2 or 3?")}
    assert Judgment.objects.count() == 2

    page.keyboard.press("?")
    expect(page.get_by_role("heading", name="How to judge")).to_be_visible()
    page.keyboard.press("4")
    page.keyboard.press("Escape")
    assert passages(page) == second


def test_a_lost_answer_is_retried_and_stored_once(desk):
    page = desk(samples.study("sample"))
    first = frozenset(passages(page))
    page.route("**/judge", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("3")
    expect(page.locator("#saving")).to_have_text("Not saved yet: 1")
    assert stored(page) == {first: (3, "")}
    assert Judgment.objects.count() == 1


def test_twenty_judgments_made_offline_outlive_the_tab(desk):
    usages = [Usage(str(number), f"word number {number}", ((0, 4),)) for number in range(20)]
    pairs = [Pair(first.identifier, second.identifier) for first, second in combinations(usages, 2)]
    page = desk(study_create(Dataset([Word("word", usages, pairs)]), "large"))
    page.context.set_offline(True)
    given = {}
    for value in (1, 2, 3, 4, 0) * 4:
        given[frozenset(passages(page))] = (value, "")
        page.keyboard.press(str(value))
    expect(page.locator("#saving")).to_have_text("Not saved yet: 20")
    context, url = page.context, page.url
    page.close()
    assert not Judgment.objects.exists()
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    assert frozenset(passages(page)) not in given
    assert stored(page) == given
    assert Judgment.objects.count() == 20


@pytest.mark.parametrize("same_browser", [True, False])
def test_a_second_tab_never_doubles_or_misplaces_a_judgment(desk, browser, same_browser):
    page = desk(samples.study("sample"))
    other = page.context.new_page() if same_browser else browser(storage_state=page.context.storage_state())
    other.goto(page.url)
    first = passages(page)
    assert passages(other) == first
    page.keyboard.press("1")
    given = {frozenset(first): (1, "")}
    assert stored(page) == given
    if same_browser:
        expect(other.locator("#count")).to_have_text("1 judged, 15 left")
        given[frozenset(passages(other))] = (4, "")
    other.keyboard.press("4")
    if not same_browser:
        expect(other.get_by_text("already judged that pair")).to_be_visible()
    assert stored(other) == given
    assert Judgment.objects.count() == len(given)


def test_judgments_wait_out_an_expired_login(desk):
    page = desk(samples.study("sample"))
    Session.objects.all().delete()
    first = frozenset(passages(page))
    page.get_by_role("button", name="Flag this passage as broken (2)").click()
    flagged = passages(page)[1]
    page.keyboard.press("0")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("link", name="log in again").click()
    page.get_by_label("Username").fill("scripted")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    assert stored(page) == {first: (0, "")}
    assert Flag.objects.get().usage.context == flagged


@pytest.mark.parametrize("width", [375, 1280])
def test_from_consent_to_the_end_is_accessible_and_fits(desk, width):
    def check(page):
        found = Axe().run(page).response["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    long = "很长的上下文 and more words " * 100
    usages = [
        Usage("a", long + "目标" + long, ((len(long), len(long) + 2),)),
        Usage("b", "😀 目标", ((2, 4),)),
    ]
    study = study_create(Dataset([Word("目标", usages)]), "<script>alert(1)</script>", "zh")
    study.guidelines = "<script>alert(2)</script>"
    study.save()
    exercises_add_examples(study)
    page = desk(study, work=False, viewport={"width": width, "height": 700})
    expect(page.get_by_text(study.guidelines)).to_be_visible()
    check(page)
    page.get_by_role("button", name="I agree").click()
    for number, exercise in enumerate(study.exercises.all(), 1):
        expect(page.get_by_role("heading", name=f"pair {number} of 6")).to_be_visible()
        page.wait_for_load_state()
        if number == 1:
            check(page)
        page.keyboard.press(str(exercise.expected))
        expect(page.get_by_text("Right.")).to_be_visible()
        if number == 1:
            check(page)
        page.get_by_role("link", name="Continue").click()
    passages(page)
    for mark in page.locator(".passage mark").all():
        expect(mark).to_be_in_viewport()
    check(page)
    page.keyboard.press("?")
    check(page)
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    expect(page.get_by_text("nothing left for you")).to_be_visible()
    check(page)
