"""`oriel shell`: at a terminal, in scripts, and against a server that is not Oriel's."""

import http.server
import json
import os
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
from terminal import Terminal

from local_server import ORIEL, PATIENCE_S, eventually

PROMPT = "oriel>"
UP, DOWN, LEFT, BACKSPACE = "\x1b[A", "\x1b[B", "\x1b[D", "\x7f"
CTRL_C, CTRL_D, CTRL_R = "\x03", "\x04", "\x12"
VIEWS = (
    "CREATE STREAM views (page STRING KEY, ms INT)"
    " WITH (kafka_topic='views', value_format='JSON', partitions=1);"
)
PAGES = (
    "CREATE TABLE pages (page STRING PRIMARY KEY, ms INT)"
    " WITH (kafka_topic='pages', value_format='JSON', partitions=1);"
)
EARLIEST = "SET 'auto.offset.reset' = 'earliest';"


def view(page, ms=1, time_ms=0):
    return {"key": page, "value": {"ms": ms}, "timestamp": time_ms}


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def cells(lines):
    """The rows of the tables among these lines, with their titles."""
    return [[cell.strip() for cell in line.split("│")[1:-1]] for line in lines if line[:1] == "│"]


def status(count):
    return f"{count} so far. Ctrl-C ends the query."


class Shell(Terminal):
    def prompt_count(self):
        return self.output.count(b"\x1b[?2004h")

    def await_prompt(self, after=0):
        self.until(lambda: self.prompt_count() > after and self.lines()[-1] == PROMPT)

    def press(self, keys):
        """For keys that lead to a new prompt."""
        count = self.prompt_count()
        self.type(keys)
        self.await_prompt(count)

    def run(self, sql):
        """The lines that it prints."""
        start = len(self.all_lines())
        self.press(sql + "\r")
        return self.all_lines()[start + sql.count("\r") : -2]


@pytest.fixture
def env(tmp_path):
    """A socket's path is too short for one under tmp_path."""
    with tempfile.TemporaryDirectory() as temporary:
        kept = {k: v for k, v in os.environ.items() if k != "NO_COLOR" and "proxy" not in k.lower()}
        yield kept | {"TERM": "xterm", "XDG_STATE_HOME": str(tmp_path), "TMPDIR": temporary}


@pytest.fixture
def open_shell(env):
    """Each must leave with 0, which a sanitizer's finding prevents."""
    shells = []

    def start(*options, prompts=True, **size):
        shells.append(Shell([ORIEL, "shell", *options], env, **size))
        if prompts:
            shells[-1].await_prompt()
        return shells[-1]

    yield start
    for shell in shells:
        try:
            if shell.process.poll() is None:
                shell.process.terminate()
                assert shell.wait() == 0, shell.text()
            assert shell.echoes()
        finally:
            shell.close()


@pytest.fixture
def script(env, tmp_path):
    def run(*options, stdin="", **more_env):
        return subprocess.run(
            [ORIEL, "shell", *options],
            input=stdin,
            env=env | more_env,
            cwd=tmp_path,
            capture_output=True,
            errors="surrogateescape",
            timeout=PATIENCE_S,
            start_new_session=True,
            check=False,
        )

    return run


def test_the_example_in_the_help_works_and_leaves_nothing_behind(open_shell, env):
    shell = open_shell(lines=60)
    create, insert, select = "\r".join(shell.run("help")[2:7]).split(";\r")
    assert shell.run(create + ";") == ["Stream created."]
    assert shell.run(insert + ";") == ["Inserted 1 row."]
    shell.type(select + "\r")
    shell.expect_last(status("1 change"))
    shell.press(CTRL_C)
    assert [(row[0], row[2]) for row in cells(shell.lines())] == [("PAGE", "VIEWS"), ("/home", "1")]
    (private,) = Path(env["TMPDIR"]).iterdir()
    assert private.stat().st_mode & 0o777 == 0o700
    shell.type("exit\r")
    assert shell.wait() == 0
    assert not private.exists()


def test_any_line_of_a_statement_can_be_edited(open_shell):
    shell = open_shell()
    assert shell.run("DEFINE a -- not yet;\r= /* ; */ 'x;\ry';") == ["A is defined."]
    shell.type("DEFINE b =\r'日本語é'\r;")
    shell.expect_last("oriel> DEFINE b =", "'日本語é'", ";")
    shell.type(UP + LEFT + "\x1b[C" * 3 + BACKSPACE + "ÿ")
    shell.expect_last("oriel> DEFINE b =", "'日ÿ語é'", ";")
    shell.press("\r")
    assert shell.lines()[-5:] == ["'日ÿ語é'", ";", "B is defined.", "", PROMPT]
    assert cells(shell.run("SHOW VARIABLES;"))[1:] == [["A", r"x;\ny"], ["B", "日ÿ語é"]]

    shell.type("DEFINE c =\r'unfinished" + DOWN + UP)
    shell.expect("unfinished")
    shell.press(CTRL_C)
    assert shell.lines()[-3:] == ["oriel> DEFINE c =", "'unfinished^C", PROMPT]
    shell.type(CTRL_D)
    assert shell.wait() == 0


def test_a_paste_taller_than_the_screen_runs_on_enter(open_shell):
    shell = open_shell(lines=10)
    inserts = "".join(f"INSERT INTO views\r\n\tVALUES ('a\tb', {n});\r" for n in range(30))
    shell.press(pasted(f"{VIEWS}\r{inserts}") + "\r")
    assert cells(shell.run("SELECT * FROM views;"))[1:] == [[r"a\tb", str(n)] for n in range(30)]


def test_an_error_shows_its_line_and_skips_what_follows(open_shell):
    shell = open_shell()
    assert shell.run(VIEWS)[-1] == "Stream created."
    lines = shell.run("DEFINE a = '語'; SELECT\r  '語', pagee FROM views; DEFINE b = '';")
    assert lines[1].startswith("error: there is no column PAGEE")
    assert lines[2:] == [
        "    2 |   '語', pagee FROM views; DEFINE b = '';",
        "      |         ^",
        "The statements after it did not run.",
    ]
    assert cells(shell.run("SHOW VARIABLES;"))[1:] == [["A", "語"]]


def test_history_has_an_entry_for_each_statement_and_no_secret(open_shell, tmp_path):
    path = tmp_path / "oriel/history"
    path.parent.mkdir()
    path.write_text("".join(f'"SHOW {n};"\n' for n in range(2500)) + "damaged\n")
    first, second = open_shell(), open_shell()
    first.run("DEFINE a =\r'1'; SHOW TYPES;")
    second.run("DEFINE db_password = 'hunter2';")
    second.run("SHOW TABLES;")
    lines = path.read_text().splitlines()
    assert lines[-4:] == ["damaged", "\"DEFINE a =\\n'1';\"", '"SHOW TYPES;"', '"SHOW TABLES;"']
    assert len(lines) == 1003
    assert path.stat().st_mode & 0o777 == 0o600

    third = open_shell()
    third.type(UP * 3)
    third.expect_last("oriel> DEFINE a =", "'1';")
    third.type(DOWN)
    third.expect_last("oriel> SHOW TYPES;")
    third.press(CTRL_C)
    third.press(pasted(f"DEFINE long = '{'x' * 1100}';") + UP + DOWN + "\r")
    assert third.lines()[-3] == "LONG is defined."
    third.type(CTRL_R + "2499")
    third.expect("oriel> SHOW 2499;")


def test_tab_completes_what_fits_the_place(server, open_shell):
    server.ksql(
        VIEWS + "CREATE STREAM `odd-one` (`größe` INT, margin INT)"
        " WITH (kafka_topic='odd-topic', value_format='JSON', partitions=1);"
        "CREATE TABLE visits AS SELECT page, COUNT(*) AS hits FROM views GROUP BY page;"
    )
    query_id = server.ksql("SHOW QUERIES;")[0]["queries"][0]["id"]
    shell = open_shell(server.url)
    for typed, completed in [
        ("sel", "select"),
        ("SHOW TYPES; SHOW QUE", "SHOW TYPES; SHOW QUERIES"),
        ("SELECT * FROM vie", "SELECT * FROM views"),
        ("DESCRIBE VIS", "DESCRIBE VISITS"),
        ("DESCRIBE od", "DESCRIBE `odd-one`"),
        ("DESCRIBE `odd-o", "DESCRIBE `odd-one`"),
        ("SELECT grö", "SELECT `größe`"),
        ("SELECT hit", "SELECT hits"),
        ("SELECT unix_time", "SELECT unix_timestamp"),
        ("SELECT v.m FROM views v" + LEFT * 13, "SELECT v.ms FROM views v"),
        ("TERMINATE CT", f"TERMINATE {query_id}"),
        ("PRINT od", "PRINT `odd-topic`"),
    ]:
        shell.type(typed + "\t")
        shell.expect_last(f"oriel> {completed}")
        shell.press(CTRL_C)
    shell.type("SELECT * FROM vi\rEMIT CHANGES" + LEFT * 13 + "\t")
    shell.expect_last("EMIT CHANGES", "views   visits", "oriel> SELECT * FROM vi", "EMIT CHANGES")
    shell.type("e\t")
    shell.expect_last("oriel> SELECT * FROM views", "EMIT CHANGES")


def test_the_rows_of_a_table_change_in_place(server, open_shell):
    server.ksql(VIEWS)
    shell = open_shell(server.url)
    shell.run(EARLIEST)
    shell.type(
        "SELECT page, WINDOWSTART, WINDOWEND, COUNT(*) AS n FROM views\r"
        "WINDOW SESSION (1 MINUTE, GRACE PERIOD 1 HOUR) GROUP BY page EMIT CHANGES;\r"
    )
    shell.expect_last(status("0 changes"))
    shell.type("\r\r")  # An echo would move the cursor.
    server.produce("views", [view("a"), view("日本"), view("a", time_ms=100_500)])
    shell.expect_last(status("3 changes"))
    server.produce("views", [view("a", time_ms=50_000)])
    expected = [
        "┌──────┬─────────────────────┬─────────────────────────┬───┐",
        "│ PAGE │ WINDOWSTART         │ WINDOWEND               │ N │",
        "├──────┼─────────────────────┼─────────────────────────┼───┤",
        "│ 日本 │ 1970-01-01T00:00:00 │ 1970-01-01T00:00:00     │ 1 │",
        "│ a    │ 1970-01-01T00:00:00 │ 1970-01-01T00:01:40.500 │ 3 │",
        "└──────┴─────────────────────┴─────────────────────────┴───┘",
    ]
    shell.expect_last(*expected, status("6 changes"))
    shell.press(CTRL_C)
    assert shell.lines()[-10].endswith("EMIT CHANGES;")
    assert shell.lines()[-9:] == [*expected, "6 changes", "", PROMPT]
    eventually(lambda: not server.ksql("SHOW QUERIES;")[0]["queries"])


@pytest.mark.parametrize("columns", ["page, ms, COUNT(*)", "WINDOWSTART, ms, COUNT(*)"])
def test_rows_that_show_only_part_of_their_key_do_not_replace_each_other(open_shell, columns):
    shell = open_shell()
    shell.run(VIEWS)
    for time_ms, page in [(0, "a"), (0, "b"), (60_000, "a")]:
        shell.run(f"INSERT INTO views (ROWTIME, page, ms) VALUES ({time_ms}, '{page}', 1);")
    lines = shell.run(
        f"SELECT {columns} FROM views\r"
        "WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY page, ms EMIT CHANGES LIMIT 3;"
    )
    assert len(cells(lines)) == 1 + 3


def test_the_rows_of_a_stream_scroll_under_their_header_and_none_is_lost(server, open_shell):
    server.ksql(VIEWS)
    shell = open_shell(server.url, lines=12, columns=50)
    shell.run(EARLIEST)
    shell.type("SELECT * FROM views EMIT CHANGES;\r")
    for start in range(0, 300, 100):
        server.produce("views", [view("same", 100 + n) for n in range(start, start + 100)])
        shell.expect_last(status(f"{start + 100} rows"))
    assert cells(shell.lines()) == [["PAGE", "MS"]] + [["same", str(n)] for n in range(393, 400)]
    server.produce("views", [view("\x1b]0;title\x07\x1b[2J\u202e" + "語" * 60, 400)])
    shell.expect_last(status("301 rows"))
    server.produce("views", [view("same", 401)])
    shell.expect_last(status("302 rows"))
    shell.press(CTRL_C)
    text = "".join(shell.all_lines())
    assert [text.count(f" {n} │") for n in range(100, 402)] == [1] * 302
    assert r"\u001b]0;title\u0007\u001b[2J\u202e" in text
    assert "so far" not in text
    assert shell.screen.title == ""


def test_a_deleted_row_that_has_scrolled_away_is_marked(server, open_shell):
    server.ksql(PAGES)
    shell = open_shell(server.url, lines=10)
    shell.run(EARLIEST)
    shell.type("SELECT * FROM pages EMIT CHANGES;\r")
    server.produce("pages", [view(f"p{n}") for n in range(20)] + [{"key": "p0", "value": None}])
    shell.expect_last(status("21 changes"))
    assert cells(shell.lines())[0] == ["PAGE", "MS", "_deleted"]
    assert cells(shell.lines())[-1] == ["p0", "null", "true"]


def test_an_empty_push_query_gets_a_hint_and_the_shell_outlives_its_server(server, open_shell):
    server.ksql(VIEWS)
    shell = open_shell(server.url)
    shell.type("SELECT * FROM views EMIT CHANGES;\r")
    shell.expect_last(EARLIEST, status("0 rows"))
    count = shell.prompt_count()
    server.kill()
    shell.await_prompt(count)
    assert f"error: lost the connection to {server.url}" in shell.text()
    server.start()
    assert shell.run("SHOW TABLES;") == ["No tables."]
    server.produce("views", [view("\x1b[2J")])
    shell.type("PRINT views FROM BEGINNING;\r")
    shell.until(lambda: r"key: \x1b[2j" in shell.text().lower())
    shell.press(CTRL_C)


def test_a_password_is_asked_for_unseen_over_tls(start_server, open_shell, script, tmp_path):
    users, cert, key = (str(tmp_path / name) for name in ("users", "cert.pem", "key.pem"))
    subprocess.run([ORIEL, "password", users, "ada"], input=b"s3cret:x\n", check=True)
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", cert, "-keyout", key], check=True)
    url = start_server("--password-file", users, "--tls-cert", cert, "--tls-key", key).url
    as_ada = [url, "--ca-cert", cert, "--user", "ada"]
    shell = open_shell(*as_ada, prompts=False)
    shell.expect("Password for ada:")
    shell.press("s3cret:x\r")
    assert shell.run("SHOW TABLES;") == ["No tables."]
    assert b"s3cret" not in shell.output

    assert script(*as_ada, stdin="SHOW TABLES", ORIEL_PASSWORD="s3cret:x").returncode == 0
    assert "refused the user ada" in script(*as_ada, ORIEL_PASSWORD="wrong").stderr
    assert "set ORIEL_PASSWORD" in script(*as_ada).stderr
    assert "give --user NAME" in script(url, "--ca-cert", cert).stderr
    assert "--ca-cert FILE" in script(url).stderr


def test_formats_are_those_of_oriel_run(script):
    sql = (
        "CREATE STREAM s (a STRING, d DECIMAL(30, 2), t TIMESTAMP, b BYTES, x DOUBLE,"
        " `n``1` STRUCT<t DATE, m MAP<STRING, ARRAY<BIGINT>>>)"
        " WITH (kafka_topic='s', value_format='JSON', partitions=1);"
        "{}"
        "INSERT INTO s VALUES ('=1,\"', 1234567890123456789012345.60, '2030-01-02T03:04:05.006',"
        " TO_BYTES('hi', 'ascii'), 1e100,"
        " STRUCT(t := CAST('2030-01-02' AS DATE), m := MAP('k' := ARRAY[9007199254740993])));"
        "INSERT INTO s (a) VALUES ('');"
    )
    select = "SELECT * FROM s EMIT CHANGES LIMIT 2;"
    for options in ([], ["--format=csv"], ["--format=csv", "--exact-csv"], ["--format=table"]):
        run = [ORIEL, "run", "-e", sql.format(select), *options]
        expected = subprocess.run(run, capture_output=True, text=True, check=True).stdout
        assert "9007199254740993" in expected
        assert script("-e", sql.format(""), "-e", select, *options).stdout == expected


def test_a_script_stops_at_its_first_error_and_names_the_place(script, tmp_path):
    (tmp_path / "inner.sql").write_text(f"\ufeff{VIEWS}\nSHOW TYPES; SELECT nope\nFROM ${{from}};")
    (tmp_path / "outer.sql").write_text("DEFINE `from` = 'views';\nRUN SCRIPT 'inner.sql';\nhelp;")
    result = script("-f", "outer.sql")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.splitlines()[1].startswith("inner.sql:2:20: error: there is no column")
    assert result.stderr.splitlines()[2:] == [
        "    2 | SHOW TYPES; SELECT nope",
        "      |                    ^",
    ]


def test_what_is_wrong_is_named(server, script, tmp_path):
    (tmp_path / "loop.sql").write_text("RUN SCRIPT 'loop.sql'")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        unheard = f"127.0.0.1:{deaf.getsockname()[1]}"
        for options, code, message in [
            ([unheard], 1, f"nothing listens at http://{unheard};"),
            ([f"http://ada:hunter2@{unheard}"], 2, "no user or password"),
            ([f"ftp://{unheard}"], 2, "must start with http"),
            ([f"{server.url}/elsewhere"], 1, "404"),
            (["app.sql"], 2, "did you mean -f app.sql?"),
            (["--user", "ada"], 2, "--user needs the URL"),
            (["--format", "records"], 2, "takes table, json or csv"),
            (["-X", "no.such=1"], 2, "no.such"),
            ([server.url, "--data-dir", "d"], 2, "the shell's own server"),
            ([server.url, "-f", "missing.sql"], 1, "cannot open missing.sql"),
            ([server.url, "-f", "loop.sql"], 2, "does loop.sql run itself?"),
            ([server.url, "-e", "SET 'no/such?' = '1'"], 2, "-e:1:5: error:"),
            ([server.url, "-e", "SET 'auto.offset.reset' = 'soon'"], 2, "soon"),
            ([server.url, "-e", "SET 'sasl.password' = 'hunter2'"], 2, "*******"),
            ([server.url, "-e", "SHOW TYPES", "-e", "SELECT 'open"], 2, "-e#2:1:8: error:"),
            ([server.url, "-e", "SELECT '\udcff'"], 2, "-e:1:9: error: this is not valid UTF-8"),
            ([server.url, "-e", "ASSERT TOPIC no TIMEOUT 1 MILLISECOND"], 1, "error:"),
        ]:
            result = script(*options)
            assert message in result.stderr and "hunter2" not in result.stderr, options
            assert result.returncode == code, options


def test_a_data_directory_keeps_the_work(script):
    table = "CREATE TABLE sums AS SELECT page, SUM(ms) AS ms FROM views GROUP BY page;"
    insert = "INSERT INTO views VALUES ('a', 2);"
    assert script("--data-dir", "kept", stdin=VIEWS + table + insert).returncode == 0
    select = "SELECT * FROM sums WHERE ms > 2 EMIT CHANGES LIMIT 1; exit; nonsense;"
    result = script("--data-dir", "kept", stdin=insert + select)
    assert (result.returncode, result.stdout) == (0, '{"PAGE":"a","MS":4}\n')


@pytest.mark.parametrize("ending", ["signal", "closed pipe"])
def test_piped_statements_run_as_they_come_and_rows_leave_at_once(server, env, ending):
    server.ksql(PAGES)
    command = [ORIEL, "shell", server.url, "--format", "csv"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, env=env, bufsize=0) as shell:
        try:
            shell.stdin.write(f"{EARLIEST} SELECT * FROM pages EMIT CHANGES;".encode())
            server.produce("pages", [view("a"), {"key": "a", "value": None}])
            lines = [shell.stdout.readline() for _ in range(3)]
            assert lines == [b"PAGE,MS,_deleted\n", b"a,1,false\n", b"a,,true\n"]
            shell.stdin.close()
            if ending == "signal":
                shell.send_signal(signal.SIGINT)
            else:
                shell.stdout.close()
                server.produce("pages", [view("b")])
            assert shell.wait(PATIENCE_S) == 0
        finally:
            shell.kill()


def test_lists_and_descriptions(server, script):
    server.ksql(
        VIEWS + "CREATE TYPE money AS STRUCT<sum DECIMAL(4, 1), tags MAP<STRING, ARRAY<INT>>>;"
        "CREATE TABLE sums AS SELECT page, SUM(ms) AS ms FROM views"
        " WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY page;",
        {"auto.offset.reset": "earliest", "ksql.fail.on.deserialization.error": True},
    )
    server.produce("views", [view("a", "no number")])
    query_id = server.ksql("SHOW QUERIES;")[0]["queries"][0]["id"]
    eventually(lambda: server.ksql(f"EXPLAIN {query_id};")[0]["queryDescription"]["queryErrors"])

    lists = "SHOW TABLES; SHOW TYPES; DESCRIBE sums; SHOW TOPICS; SHOW FUNCTIONS; SHOW PROPERTIES;"
    rows = [
        list(json.loads(line).values())
        for line in script(server.url, stdin=lists).stdout.splitlines()
    ]
    assert rows[:4] == [
        ["SUMS", "SUMS", "KAFKA", "JSON", True],
        ["MONEY", "STRUCT<SUM DECIMAL(4, 1), TAGS MAP<STRING, ARRAY<INTEGER>>>"],
        ["PAGE", "STRING", "KEY"],
        ["MS", "INTEGER", None],
    ]
    assert ["views", 1, 1] in rows
    assert ["ksql.service.id", "default_", "SERVER"] in rows
    assert ["SUM", "AGGREGATE"] in [row[:2] for row in rows]

    for sql, parts in [
        ("SHOW QUERIES", [f"│ {query_id} │ PERSISTENT │"]),
        ("DESCRIBE sums EXTENDED", ["TUMBLING", f"Written by\n  {query_id} (", "no number"]),
        (f"EXPLAIN {query_id}", ["Reads:        VIEWS\n", "\n  Stage 1\n", "no number"]),
        ("DESCRIBE STREAMS", ["STREAM VIEWS\n", "│ PAGE │ STRING  │ KEY  │"]),
        ("DESCRIBE FUNCTION ucase", ["  UCASE(", ") -> STRING"]),
    ]:
        shown = script(server.url, "-e", sql, "--format", "table").stdout
        assert [part for part in parts if part not in shown] == [], shown


class Foreign(http.server.BaseHTTPRequestHandler):
    """Gives its server's `replies` in turn, and keeps the `requests`."""

    def reply(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        self.server.requests.append(self.path)
        self.reply('{"KsqlServerInfo":{"version":"7.6.0"}}' if self.path == "/info" else "true")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(json.loads(body))
        self.reply(self.server.replies.pop(0))


@pytest.fixture
def foreign():
    with http.server.HTTPServer(("127.0.0.1", 0), Foreign) as mock:
        mock.requests, mock.url = [], f"http://127.0.0.1:{mock.server_port}"
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


def test_each_request_carries_what_the_shell_remembers(foreign, script):
    done = {"status": "SUCCESS", "message": "Dropped\x1b[2J"}
    command = {"@type": "currentStatus", "commandStatus": done, "commandSequenceNumber": 7}
    command["warnings"] = [{"message": "mind\nthis"}]
    connectors = {"@type": "connector_list", "connectors": [{"name": "c", "state": "RUNNING"}]}
    foreign.replies = ["[]", json.dumps([command]), json.dumps([connectors, {"@type": "new"}])]
    sql = "DEFINE v = 'x'; SET 'a.b' = '${v}y'; DROP STREAM ${v};\nUNSET 'a.b'; SHOW CONNECTORS"
    result = script(foreign.url, stdin=sql)
    assert foreign.requests[1] == "/is_valid_property/a.b"
    variables = {"sessionVariables": {"V": "x"}}
    assert foreign.requests[3:] == [
        {"ksql": "DROP STREAM ${v};", "streamsProperties": {"a.b": "xy"}} | variables,
        {"ksql": "SHOW CONNECTORS;", "streamsProperties": {}, "commandSequenceNumber": 7}
        | variables,
    ]
    assert "warning: mind this" in result.stderr and r"Dropped\x1b[2J." in result.stderr
    assert result.stdout.splitlines() == [
        '{"NAME":"c","TYPE":null,"CLASS":null,"STATE":"RUNNING"}',
        '{"@type": "new"}',
    ]


def test_without_key_columns_rows_scroll_and_a_failure_keeps_them(foreign, open_shell, script):
    header = '[{"header":{"queryId":"q","schema":"`K` STRING, `N` BIGINT"}},\n'
    rows = (
        '{"row":{"columns":["a",1]}},\n\n{"row":{"columns":["a",2]}},\n'
        '{"row":{"columns":["a",null],"tombstone":true}},\n'
    )
    foreign.replies = [header + rows + '{"errorMessage":{"message":"it broke"}},\n]']
    lines = open_shell(foreign.url).run("SELECT * FROM t EMIT CHANGES;")
    assert [row for row in cells(lines) if row[0] != "K"] == [
        ["a", "1"],
        ["a", "2"],
        ["a", "null", "true"],
    ]
    assert lines[-1] == "error: it broke"
    for bad in ('{"row":{"columns":["a"]}}]', '{"row":{"columns":["a","b"]}}]', '{"row":'):
        foreign.replies = [header + bad]
        assert script(foreign.url, "-e", "SELECT * FROM t").returncode == 3
