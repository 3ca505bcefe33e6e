"""The web console, in headless Chromium."""

import json
from pathlib import Path

import pytest
from console_page import Page, expect, start_browser
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

ASSETS = Path(__file__).parents[2] / "src/server/console/assets"
CLICKS = """CREATE STREAM clicks (page STRING KEY, ts BIGINT)
    WITH (kafka_topic='clicks', partitions=1, value_format='JSON', timestamp='ts');"""


@pytest.fixture(scope="module")
def browser():
    with start_browser() as started:
        started.get("about:blank")
        started.get_log("performance")
        yield started


@pytest.fixture
def page(browser, server):
    """Whatever a test does, the page must not fail, nor ask another origin for anything."""
    opened = Page(browser, server)
    yield opened
    browser.get("about:blank")
    requests, errors = opened.take_requests(), opened.take_errors()
    assert [url for url in requests if not url.startswith(f"{server.url}/")] == []
    assert errors == []


def counted(name, window, emit="CHANGES"):
    return f"""CREATE TABLE {name} AS SELECT page, COUNT(*) AS n FROM clicks WINDOW {window}
        GROUP BY page EMIT {emit};"""


def click_at(server, *seconds, key="home"):
    server.produce("clicks", [{"key": key, "value": {"ts": s * 1000}} for s in seconds])


def push_query_count(server):
    queries = json.loads(server.fetch("GET", "/console/overview"))["queries"]
    return sum(query["sink"] is None for query in queries)


def test_its_files_are_built_in_under_a_strict_policy(server):
    for file in ASSETS.iterdir():
        path = "/console" if file.name == "index.html" else f"/console/{file.name}"
        connection = server.send("GET", path)
        reply = connection.getresponse()
        assert reply.read() == file.read_bytes()
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        connection.close()
    assert server.request("GET", "/console/")[0] == 307
    for path in ("/console/absent.js", "/console/..%2Fconsole.c"):
        assert server.request("GET", path)[0] == 404


def test_the_example_fills_every_panel(page):
    page.click("#example")
    expect(lambda: len(page.rows()), 11)
    assert page.rows()[0][-2:] == ["19.75", "2"]
    assert page.texts("#messages li")[-1] == "Inserted 14 rows"
    page.expect_texts(
        "#tables .columns li", ["SHOPkeySTRING", "TOTALDECIMAL(8, 2)", "ORDERSBIGINT"]
    )
    page.expect_texts("[data-query^=CTAS] [data-heading=Late]", ["1"])
    page.expect_texts("#chart .key", ["Lisbon", "Osaka", "Quito"])
    page.expect_texts("#chart .open .value", ["26.30", "4.80", "9.99", "14.60", "63.20"])
    page.expect_texts("[data-query^=CTAS] [data-heading=Windows]", ["5"])

    page.find("#chart").send_keys(Keys.LEFT, Keys.DOWN, Keys.LEFT)
    (details,) = page.texts("#window-details")
    assert details.startswith("Osaka") and details.endswith("TOTAL = 22.75 · ORDERS = 1")

    page.browser.set_window_size(500, 900)
    assert page.each("html", "node.scrollWidth - node.clientWidth") == [0]
    page.browser.set_window_size(1440, 1000)
    (before,) = page.each("body", "getComputedStyle(node).backgroundColor")
    page.click("#theme")
    assert page.each("body", "getComputedStyle(node).backgroundColor") != [before]


def test_an_error_is_shown_at_its_place(page):
    page.run(f"{CLICKS}\nSELECT * FROM clicks;\n\n  SELECT '😀;', pgae FROM clicks EMIT CHANGES;")
    assert page.texts(".culprit") == ["pgae"]
    assert page.texts("#messages .bad")[0].startswith("line 5:16: ")
    assert "PGAE" in page.texts(".callout")[0]
    assert page.each("#sql", "node.value.slice(node.selectionStart, -26)") == ["pgae"]
    assert page.texts(".line .keyword")[:3] == ["CREATE", "STREAM", "KEY"]

    page.find("#sql").send_keys(Keys.RIGHT)
    assert (page.texts(".callout"), page.texts(".culprit")) == ([], ["pgae"])
    page.find("#sql").send_keys("x")
    assert page.texts(".culprit") == []

    page.paste("nonsense;\nSHOW STREAMS; SHOW\n  NOTHING; more nonsense")
    page.each("#sql", "node.setSelectionRange(10, 39)")
    page.press_run()
    assert page.texts(".culprit") == ["NOTHING"]
    assert page.texts("#messages .bad")[0].startswith("line 3:3: ")


def test_a_tables_rows_change_in_place_until_stopped(page, server):
    page.run(f"""{CLICKS} INSERT INTO clicks VALUES ('a', 1); INSERT INTO clicks VALUES ('b', 1);
        DEFINE most = '3';
        SELECT page, COUNT(*) FROM clicks GROUP BY page HAVING COUNT(*) < ${{most}} EMIT CHANGES""")
    expect(page.rows, [["a", "1"], ["b", "1"]])
    page.run("INSERT INTO clicks VALUES ('a', 2);")
    expect(page.rows, [["a", "2"], ["b", "1"]])
    click_at(server, 3, key="a")
    expect(page.rows, [["b", "1"]])

    page.click(".card .stop")
    page.expect_texts(".card .pill", ["Stopped"])
    expect(lambda: push_query_count(server), 0)


def test_rows_that_do_not_show_their_key_replace_no_others(page):
    page.run(f"""{CLICKS} INSERT INTO clicks VALUES ('a', 1); INSERT INTO clicks VALUES ('b', 2);
        SELECT WINDOWSTART, MAX(ts) FROM clicks WINDOW TUMBLING (SIZE 1 DAY) GROUP BY page
        EMIT CHANGES;""")
    expect(page.rows, [["0", "1"], ["0", "2"]])


def test_only_the_latest_rows_are_kept(page, server):
    server.ksql(CLICKS)
    click_at(server, 9999)
    page.click("label:has([value=latest])")
    page.run("SELECT ts / 1000 FROM clicks EMIT CHANGES;")
    click_at(server, *range(1500))
    page.expect_texts(".card .summary", ["latest 1,000 of 1,500 rows"])
    assert page.rows() == [[str(second)] for second in range(500, 1500)]

    page.run("SET 'auto.offset.reset'='earliest'; SELECT ts FROM clicks EMIT CHANGES LIMIT 1;")
    expect(page.rows, [["9999000"]])
    page.expect_texts(".card .pill", ["Done"])


def test_data_and_names_are_text_and_numbers_are_exact(page):
    markup = '<img src=x onerror=alert(1)><b>&amp;, ["]'
    name = f"`{markup}`"
    big, exact = "9223372036854775807", "12345678901234567890.1234567890"
    page.run(f"""
        CREATE STREAM odd (k STRING KEY, {name} BIGINT, d DECIMAL(30, 10), list ARRAY<BIGINT>)
            WITH (kafka_topic='odd', partitions=1, value_format='JSON');
        CREATE TABLE t AS SELECT k, MAX({name}) AS {name}
            FROM odd WINDOW TUMBLING (SIZE 1 DAY) GROUP BY k;
        INSERT INTO odd VALUES ('{markup}', {big}, {exact}, ARRAY[{big}, NULL]);
        DESCRIBE t;""")
    assert page.rows()[1][:2] == [markup, "BIGINT"]
    page.expect_texts("#chart .key", [markup])
    assert page.texts("#chart .value") == [big]
    assert page.texts("#timeline-controls option") == ["T", markup]

    page.click("#streams [aria-label='Watch ODD']")
    expect(page.rows, [[markup, big, exact, f"[{big},null]"]])
    assert page.each(".card th", "node.firstChild.data") == ["K", markup, "D", "LIST"]
    page.run("SELECT * FROM `<b>absent</b>`;")
    assert "<b>absent</b>" in page.texts(".callout")[0]
    assert page.texts("main img, main b, main i") == []


def test_queries_are_paused_resumed_and_terminated(page, server):
    page.run(CLICKS + "CREATE STREAM copy AS SELECT page, 1 / ts FROM clicks;")
    page.click("#queries .pause")
    page.expect_texts("#queries .pill", ["paused"])
    click_at(server, 0, 1, 2)
    page.expect_texts("[data-heading=Lag]", ["3"])
    page.click("#queries .pause")
    page.expect_texts("#queries .troubles", ["Failed expressions: 1"])
    assert page.texts("#queries .pill") == ["running"]

    page.click("#queries .terminate")
    page.click("dialog [value=no]")
    assert len(server.ksql("SHOW QUERIES;")[0]["queries"]) == 1
    page.click("#queries .terminate")
    page.click("dialog [value=yes]")
    page.expect_texts("#queries tbody", [])


def test_a_failing_query_shows_its_error(page, server):
    strict = {"ksql.fail.on.deserialization.error": True}
    server.ksql(CLICKS + "CREATE STREAM copy AS SELECT * FROM clicks;", strict)
    server.produce("clicks", [{"key": "a", "value": {"ts": "<b>soon</b>"}}])
    page.open()
    page.expect_texts("#queries .pill", ["error"])
    assert "<b>soon</b>" in page.texts("#queries .failures")[0]


GRACE = "GRACE PERIOD 5 SECONDS"
# For clicks at 11, 14, 22 and 26 seconds: each window's bounds, whether it is open, and its count.
TIMELINES = {
    f"TUMBLING (SIZE 10 SECONDS, {GRACE})": [("10", "20", False, 2), ("20", "30", True, 2)],
    f"HOPPING (SIZE 10 SECONDS, ADVANCE BY 5 SECONDS, {GRACE})": [
        ("05", "15", False, 2),
        ("10", "20", False, 2),
        ("15", "25", True, 1),
        ("20", "30", True, 2),
        ("25", "35", True, 1),
    ],
    f"SLIDING (SIZE 5 SECONDS, {GRACE})": [
        ("06", "11", False, 1),
        ("09", "14", False, 2),
        ("11.001", "16.001", False, 1),
        ("17", "22", True, 1),
        ("21", "26", True, 2),
        ("22.001", "27.001", True, 1),
    ],
    f"SESSION (4 SECONDS, {GRACE})": [("11", "14", False, 2), ("22", "26", True, 2)],
}


def test_the_timeline_draws_each_kind_of_window(page, server):
    def drawn():
        return [
            (*(time[time.rindex(":") + 1 :] for time in span.split(" to ")), "open" in state, count)
            for _, span, state, count in page.windows()
        ]

    server.ksql(CLICKS + "".join(counted(f"t{i}", window) for i, window in enumerate(TIMELINES)))
    click_at(server, 11, 14, 22, 26)
    page.open()
    for index, windows in enumerate(TIMELINES.values()):
        Select(page.find("#timeline-query:has(option)")).select_by_index(index)
        expect(drawn, [(*window, f"N = {count}") for *window, count in windows])

    assert page.texts(".stream-time") == ["stream time 00:00:26"]
    edges = "[node.getBoundingClientRect().left, node.getBoundingClientRect().right]"
    (grace, gap, bar, line) = page.each(".window.open > :not(.value), .stream-time", edges)
    second = (bar[1] - bar[0]) / 4
    assert sum(line) / 2 == pytest.approx(bar[1], abs=1)
    assert gap == pytest.approx([bar[1], bar[1] + 4 * second], abs=1)
    assert grace[0] == pytest.approx(gap[1], abs=1)


def test_one_key_among_many_can_be_found(page, server):
    server.ksql(CLICKS + counted("t", "TUMBLING (SIZE 1 MINUTE)"))
    server.produce("clicks", [{"key": f"k{i}", "value": {"ts": 1}} for i in range(300)])
    page.open()
    page.expect_texts("#chart .key", [f"k{i}" for i in range(12)])
    page.expect_texts("#timeline-notes", ["Not shown: at least 188 more keys."])
    page.find("#timeline-filter").send_keys("K299")
    page.expect_texts("#chart .key", ["k299"])


def test_a_table_with_a_long_history_is_sampled(page, server):
    server.ksql(CLICKS + counted("t", "TUMBLING (SIZE 1 MINUTE)"))
    click_at(server, *[1] * 21000)
    page.open()
    page.expect_texts("#chart .value", ["21000"])
    assert "sampled" in page.texts("#timeline-notes")[0]
    expect(lambda: push_query_count(server), 0)


def test_a_hidden_page_asks_for_nothing(page, server):
    page.run(CLICKS + counted("t", "TUMBLING (SIZE 10 SECONDS)", "FINAL"))
    expect(lambda: push_query_count(server), 1)
    page.browser.minimize_window()
    expect(lambda: push_query_count(server), 0)
    click_at(server, 1, 2, 11)
    page.browser.set_window_size(1440, 1000)
    page.expect_texts("#chart .closed .value", ["2"])


def test_the_loss_of_the_server_is_told(page, server):
    page.run(CLICKS + "SELECT * FROM clicks EMIT CHANGES;")
    server.kill()
    page.expect_texts(".card .pill", ["Failed"])
    assert page.texts("#messages .bad") == ["The connection to the server was lost."]
    page.run("SHOW STREAMS;")
    page.expect_texts("#connection", ["The server cannot be reached."])
    server.start()
    page.expect_texts("#connection", ["Connected"])
