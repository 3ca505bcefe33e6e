"""Plain logs in files: the formats REGEX and COMBINED_LOG, and the example of an alert."""

import shutil
from pathlib import Path

from harness import Running, append, column, rows, write

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ACCESS = "CREATE STREAM access WITH (kafka_topic='access', value_format='COMBINED_LOG');"
HEAD = "192.0.2.1 - - [14/Mar/2025:09:00:00 +0000] "


def regex_stream(columns, pattern):
    return (
        f"CREATE STREAM app ({columns})"
        f" WITH (kafka_topic='app', value_format='REGEX', value_pattern='{pattern}');"
    )


def read_access_log(oriel, *lines):
    Path("access.log").write_bytes("\n".join(lines).encode("latin-1"))
    return oriel("run", "-e", ACCESS, "-i", "access.log")


def test_groups_fill_keys_and_values_and_other_lines_are_explained(oriel):
    Path("app.log").write_bytes(b"INFO 12\r\n\r\n  at Main.java\r\nWARN x\r\n\x81 1\r\nWARN 7")
    sql = regex_stream("level STRING KEY, ms INT", r"^(?<level>\S+) (?<ms>\w+)$")
    result = oriel("run", "-e", sql, "-i", "app.log")
    assert rows(result.stdout) == [{"LEVEL": "INFO", "MS": 12}, {"LEVEL": "WARN", "MS": 7}]
    assert (
        "app.log:3: cannot read '  at Main.java': it does not match VALUE_PATTERN" in result.stderr
    )
    assert "app.log:4: column MS: cannot read 'x' as INTEGER" in result.stderr
    assert "3 unreadable" in result.stderr


def test_a_key_with_no_group_is_refused_for_a_file(oriel):
    write("app.log", "a\n")
    sql = regex_stream("host STRING KEY, text STRING", "(?<text>.*)")
    assert "no group (?<HOST>...)" in oriel("run", "-e", sql, "-i", "app.log", code=3).stderr


def test_a_line_that_backtracks_for_ever_costs_only_itself(oriel):
    write("app.log", "a" * 60 + "!\naa\n")
    result = oriel("run", "-e", regex_stream("x STRING", "^(?<x>(a|aa)+)+$"), "-i", "app.log")
    assert column(result.stdout, "X") == ["aa"]
    assert "backtracks too much" in result.stderr


def test_a_log_is_not_written_as_records(oriel):
    write("access.log", HEAD + '"GET / HTTP/1.1" 200 1\n')
    result = oriel("run", "-e", ACCESS, "-i", "access.log", "-o", "out.records", code=2)
    assert "the COMBINED_LOG format is only for reading" in result.stderr


def test_every_part_of_a_combined_line(oriel):
    line = (
        '2001:db8::1 id ana [14/Mar/2025:04:00:00 -0500] "POST /a%20b?q=1&r=? HTTP/2.0" 201 '
        r'5000000000 "https://example.com/" "say \"hi\" \x22\\ \xC3\xA9" "10.0.0.1" 0.25'
    )
    assert rows(read_access_log(oriel, line).stdout) == [
        {
            "REMOTE_ADDR": "2001:db8::1",
            "IDENT": "id",
            "REMOTE_USER": "ana",
            "TS": "2025-03-14T09:00:00.000Z",
            "REQUEST": "POST /a%20b?q=1&r=? HTTP/2.0",
            "METHOD": "POST",
            "PATH": "/a%20b",
            "QUERY_STRING": "q=1&r=?",
            "PROTOCOL": "HTTP/2.0",
            "STATUS": 201,
            "BYTES_SENT": 5000000000,
            "REFERER": "https://example.com/",
            "USER_AGENT": 'say "hi" "\\ é',
            "EXTRA": '"10.0.0.1" 0.25',
        }
    ]


def test_the_common_format_and_dashes(oriel):
    result = read_access_log(oriel, HEAD + '"GET /" 304 -\r', HEAD + '"-" 408 - "-" "-"')
    filled = [{name for name in row if row[name] is not None} for row in rows(result.stdout)]
    always = {"REMOTE_ADDR", "TS", "STATUS"}
    assert filled == [always | {"REQUEST", "METHOD", "PATH"}, always]


def test_malformed_requests_still_count(oriel):
    requests = [r"\x16\x03\xA5", "", "GET", "SSH-2.0-Go is here", r"a\" 200 1 \"b"]
    result = read_access_log(oriel, *(f'{HEAD}"{request}" 400 0 "-" "-"' for request in requests))
    assert column(result.stdout, "REQUEST") == [*requests[:-1], 'a" 200 1 "b']
    assert column(result.stdout, "METHOD") == 5 * [None]
    assert column(result.stdout, "STATUS") == 5 * [400]


def test_a_user_cannot_pass_for_the_time(oriel):
    user = "a b [01/Jan/2000:00:00:00 +0000]"
    result = read_access_log(oriel, f'::1 - {user} [14/Mar/2025:09:00:00 +0000] "GET /" 401 0')
    assert column(result.stdout, "REMOTE_USER") == [user]
    assert column(result.stdout, "TS") == ["2025-03-14T09:00:00.000Z"]


def test_other_lines_are_explained(oriel):
    causes = {
        "2025/03/14 09:00:00 [error] 7#7: open() failed": "it does not start with client",
        "example.com:80 " + HEAD + '"GET /" 200 1': "more than three fields before its time",
        '::1 - - [yesterday] "GET /" 200 1': "its time is not like",
        HEAD + '"GET /" OK 1': "no status of three digits",
        HEAD + '"GET /" 200 1 "-" "cut sho': "has no closing quote",
    }
    result = read_access_log(oriel, *causes, HEAD + '"GET /" 200 1')
    assert column(result.stdout, "STATUS") == [200]
    for number, cause in enumerate(causes.values(), start=1):
        assert cause in result.stderr.split(f"access.log:{number}: ")[1].splitlines()[0]


def test_the_example_alerts_on_a_followed_log(program):
    shutil.copy(EXAMPLES / "access.log", "access.log")
    command = [program, "run", EXAMPLES / "errors.sql", "-i", "access.log", "--follow"]
    with Running(command) as running:
        assert running.out.row() == {
            "OPENS": "2025-03-14T09:01:00.000Z",
            "REQUESTS": 5,
            "ERRORS": 3,
            "PERCENT": 60,
        }
        append("access.log", '::1 - - [14/Mar/2025:09:02:59 +0000] "GET / HTTP/1.1" 500 0\n')
        append("access.log", '::1 - - [14/Mar/2025:09:03:10 +0000] "GET / HTTP/1.1" 200 0\n')
        assert running.out.row() == {
            "OPENS": "2025-03-14T09:02:00.000Z",
            "REQUESTS": 4,
            "ERRORS": 1,
            "PERCENT": 25,
        }
