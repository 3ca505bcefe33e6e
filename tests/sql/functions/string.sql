-- Functions that measure, cut, join and search text. Positions count UTF-16 units.

--@test: LEN counts UTF-16 units, or bytes
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT LEN(s) AS units, LEN(TO_BYTES(s, 'utf8')) AS bytes FROM input;
INSERT INTO input VALUES ('harbour lights');
ASSERT VALUES output (units, bytes) VALUES (14, 14);
INSERT INTO input VALUES ('');
ASSERT VALUES output (units, bytes) VALUES (0, 0);
INSERT INTO input VALUES ('a naïve fox 🦊');
ASSERT VALUES output (units, bytes) VALUES (14, 17);
INSERT INTO input VALUES (NULL);
ASSERT VALUES output (units, bytes) VALUES (NULL, NULL);

--@test: UCASE and LCASE follow Unicode's full rules
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT UCASE(s) AS upper, LCASE(s) AS lower FROM input;
INSERT INTO input VALUES ('@AZ[`az{ Pier 9');
ASSERT VALUES output (upper, lower) VALUES ('@AZ[`AZ{ PIER 9', '@az[`az{ pier 9');
INSERT INTO input VALUES ('Straße ﬁn');
ASSERT VALUES output (upper, lower) VALUES ('STRASSE FIN', 'straße ﬁn');
INSERT INTO input VALUES ('ΣΟΦΟΣ Σ');
ASSERT VALUES output (upper, lower) VALUES ('ΣΟΦΟΣ Σ', 'σοφος σ');
INSERT INTO input VALUES ('İ');
ASSERT VALUES output (upper, lower) VALUES ('İ', 'i̇');
INSERT INTO input VALUES ('');
ASSERT VALUES output (upper, lower) VALUES ('', '');
INSERT INTO input VALUES (NULL);
ASSERT VALUES output (upper, lower) VALUES (NULL, NULL);

--@test: INITCAP and TRIM
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT INITCAP(s) AS capitals, TRIM(s) AS trimmed FROM input;
INSERT INTO input VALUES ('  the OLD  mill-race ');
ASSERT VALUES output (capitals, trimmed) VALUES ('The Old  Mill-race ', 'the OLD  mill-race');
INSERT INTO input VALUES ('élan vital');
ASSERT VALUES output (capitals, trimmed) VALUES ('Élan Vital', 'élan vital');
INSERT INTO input VALUES ('   ');
ASSERT VALUES output (capitals, trimmed) VALUES ('', '');
INSERT INTO input VALUES (NULL);
ASSERT VALUES output (capitals, trimmed) VALUES (NULL, NULL);

--@test: SUBSTRING clamps every bound
CREATE STREAM input (s STRING, p INT, n INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT SUBSTRING(s, p) AS tail, SUBSTRING(s, p, n) AS part FROM input;
INSERT INTO input VALUES ('lantern', 2, 3);
ASSERT VALUES output (tail, part) VALUES ('antern', 'ant');
INSERT INTO input VALUES ('lantern', 0, 3);
ASSERT VALUES output (tail, part) VALUES ('lantern', 'lan');
INSERT INTO input VALUES ('lantern', -4, 2);
ASSERT VALUES output (tail, part) VALUES ('tern', 'te');
INSERT INTO input VALUES ('lantern', -2147483648, 2);
ASSERT VALUES output (tail, part) VALUES ('lantern', 'la');
INSERT INTO input VALUES ('lantern', 5, 2147483647);
ASSERT VALUES output (tail, part) VALUES ('ern', 'ern');
INSERT INTO input VALUES ('lantern', 8, 1);
ASSERT VALUES output (tail, part) VALUES ('', '');
INSERT INTO input VALUES ('lantern', 2, -1);
ASSERT VALUES output (tail, part) VALUES ('antern', '');
INSERT INTO input VALUES ('crème', 3, 2);
ASSERT VALUES output (tail, part) VALUES ('ème', 'èm');
INSERT INTO input VALUES ('lantern', 2, NULL);
ASSERT VALUES output (tail, part) VALUES ('antern', NULL);

--@test: SUBSTRING gives ? for half of a pair
CREATE STREAM input (s STRING, p INT, n INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT SUBSTRING(s, p, n) AS part FROM input;
INSERT INTO input VALUES ('a🦊b🦉', 2, 2);
ASSERT VALUES output (part) VALUES ('🦊');
INSERT INTO input VALUES ('a🦊b🦉', 1, 2);
ASSERT VALUES output (part) VALUES ('a?');
INSERT INTO input VALUES ('a🦊b🦉', 3, 3);
ASSERT VALUES output (part) VALUES ('?b?');
INSERT INTO input VALUES ('a🦊b🦉', -1, 1);
ASSERT VALUES output (part) VALUES ('?');

--@test: BYTES are cut, joined and padded by the byte
CREATE STREAM input (b BYTES) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  SUBSTRING(b, -2, 1) AS part,
  CONCAT(b, NULL, b) AS twice,
  LPAD(b, 5, b) AS padded,
  SPLIT(b, SUBSTRING(b, 2, 1)) AS pieces
FROM input;
INSERT INTO input VALUES (TO_BYTES('C3A9FF', 'hex'));
ASSERT VALUES output (part, twice, padded, pieces)
  VALUES (TO_BYTES('A9', 'hex'), TO_BYTES('C3A9FFC3A9FF', 'hex'), TO_BYTES('C3A9C3A9FF', 'hex'), ARRAY[TO_BYTES('C3', 'hex'), TO_BYTES('FF', 'hex')]);

--@test: CONCAT and CONCAT_WS skip NULLs
CREATE STREAM input (sep STRING, a STRING, b STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  CONCAT(a, b) AS plain,
  a || b AS piped,
  CONCAT_WS(sep, a, b, a) AS joined
FROM input;
INSERT INTO input VALUES (', ', 'x', 'y');
ASSERT VALUES output (plain, piped, joined) VALUES ('xy', 'xy', 'x, y, x');
INSERT INTO input VALUES ('-', NULL, 'y');
ASSERT VALUES output (plain, piped, joined) VALUES ('y', 'y', 'y');
INSERT INTO input VALUES ('-', '', NULL);
ASSERT VALUES output (plain, piped, joined) VALUES ('', '', '-');
INSERT INTO input VALUES ('-', NULL, NULL);
ASSERT VALUES output (plain, piped, joined) VALUES ('', '', '');
INSERT INTO input VALUES (NULL, 'x', 'y');
ASSERT VALUES output (plain, piped, joined) VALUES ('xy', 'xy', NULL);

--@test: REPLACE takes its text literally
CREATE STREAM input (s STRING, old STRING, new STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REPLACE(s, old, new) AS replaced FROM input;
INSERT INTO input VALUES ('a.b.c', '.', '$1');
ASSERT VALUES output (replaced) VALUES ('a$1b$1c');
INSERT INTO input VALUES ('aaaaa', 'aa', 'b');
ASSERT VALUES output (replaced) VALUES ('bba');
INSERT INTO input VALUES ('abc', 'x', 'y');
ASSERT VALUES output (replaced) VALUES ('abc');
INSERT INTO input VALUES ('aé', '', '-');
ASSERT VALUES output (replaced) VALUES ('-a-é-');
INSERT INTO input VALUES ('', '', '-');
ASSERT VALUES output (replaced) VALUES ('-');
INSERT INTO input VALUES ('abc', 'b', NULL);
ASSERT VALUES output (replaced) VALUES (NULL);

--@test: INSTR searches from either end
CREATE STREAM input (s STRING, w STRING, p INT, n INT)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT INSTR(s, w) AS first, INSTR(s, w, p, n) AS nth FROM input;
INSERT INTO input VALUES ('banana', 'ana', 1, 2);
ASSERT VALUES output (first, nth) VALUES (2, 4);
INSERT INTO input VALUES ('banana', 'ana', 3, 1);
ASSERT VALUES output (first, nth) VALUES (2, 4);
INSERT INTO input VALUES ('banana', 'ana', 1, 3);
ASSERT VALUES output (first, nth) VALUES (2, 0);
INSERT INTO input VALUES ('banana', 'ana', -1, 1);
ASSERT VALUES output (first, nth) VALUES (2, 4);
INSERT INTO input VALUES ('banana', 'ana', -2, 1);
ASSERT VALUES output (first, nth) VALUES (2, 2);
INSERT INTO input VALUES ('banana', 'ana', -2147483648, 1);
ASSERT VALUES output (first, nth) VALUES (2, 0);
INSERT INTO input VALUES ('banana', 'ana', 0, 1);
ASSERT VALUES output (first, nth) VALUES (2, 0);
INSERT INTO input VALUES ('🦊é-é', 'é', -1, 1);
ASSERT VALUES output (first, nth) VALUES (3, 5);
INSERT INTO input VALUES ('banana', 'x', 1, 1);
ASSERT VALUES output (first, nth) VALUES (0, 0);
INSERT INTO input VALUES (NULL, 'a', 1, 1);
ASSERT VALUES output (first, nth) VALUES (0, 0);

--@test: LPAD and RPAD pad or cut
CREATE STREAM input (s STRING, n INT, p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT LPAD(s, n, p) AS on_left, RPAD(s, n, p) AS on_right FROM input;
INSERT INTO input VALUES ('7', 6, 'ab');
ASSERT VALUES output (on_left, on_right) VALUES ('ababa7', '7ababa');
INSERT INTO input VALUES ('lantern', 3, '*');
ASSERT VALUES output (on_left, on_right) VALUES ('lan', 'lan');
INSERT INTO input VALUES ('é', 4, '🦊');
ASSERT VALUES output (on_left, on_right) VALUES ('🦊?é', 'é🦊?');
INSERT INTO input VALUES ('7', 0, '*');
ASSERT VALUES output (on_left, on_right) VALUES ('', '');
INSERT INTO input VALUES ('7', -1, '*');
ASSERT VALUES output (on_left, on_right) VALUES (NULL, NULL);
INSERT INTO input VALUES ('7', 3, '');
ASSERT VALUES output (on_left, on_right) VALUES (NULL, NULL);
INSERT INTO input VALUES ('7', 2147483647, '*');
ASSERT VALUES output (on_left, on_right) VALUES (NULL, NULL);

--@test: SPLIT keeps empty pieces
CREATE STREAM input (s STRING, d STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT SPLIT(s, d) AS pieces FROM input;
INSERT INTO input VALUES ('::a::::b', '::');
ASSERT VALUES output (pieces) VALUES (ARRAY['', 'a', '', 'b']);
INSERT INTO input VALUES ('a,', ',');
ASSERT VALUES output (pieces) VALUES (ARRAY['a', '']);
INSERT INTO input VALUES ('', ',');
ASSERT VALUES output (pieces) VALUES (ARRAY['']);
INSERT INTO input VALUES ('é🦊', '');
ASSERT VALUES output (pieces) VALUES (ARRAY['é', '?', '?']);
INSERT INTO input VALUES ('a', NULL);
ASSERT VALUES output (pieces) VALUES (NULL);

--@test: SPLIT_TO_MAP drops what is no entry
CREATE STREAM input (s STRING, e STRING, k STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT SPLIT_TO_MAP(s, e, k) AS entries FROM input;
INSERT INTO input VALUES ('a=1;;b=2=3;c;a=4;d=', ';', '=');
ASSERT VALUES output (entries) VALUES (MAP('a' := '4', 'b' := '2', 'd' := ''));
INSERT INTO input VALUES ('a=1', '=', '=');
ASSERT VALUES output (entries) VALUES (NULL);
INSERT INTO input VALUES ('a=1', '', '=');
ASSERT VALUES output (entries) VALUES (NULL);

--@test: CHR takes a number or escapes
CREATE STREAM input (n INT, s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT CHR(n) AS by_number, CHR(s) AS by_escapes FROM input;
INSERT INTO input VALUES (233, '\u00e9\u0041');
ASSERT VALUES output (by_number, by_escapes) VALUES ('é', 'éA');
INSERT INTO input VALUES (129418, '\ud83e\udd8a');
ASSERT VALUES output (by_number, by_escapes) VALUES ('🦊', '🦊');
INSERT INTO input VALUES (55358, '\ud83e');
ASSERT VALUES output (by_number, by_escapes) VALUES ('?', '?');
INSERT INTO input VALUES (-1, '233');
ASSERT VALUES output (by_number, by_escapes) VALUES (NULL, NULL);
INSERT INTO input VALUES (1114112, '\u00g9');
ASSERT VALUES output (by_number, by_escapes) VALUES (NULL, NULL);

--@test: ELT and FIELD count from 1
CREATE STREAM input (n INT, s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  ELT(n, 'ebb', s, 'flood') AS item,
  FIELD(s, 'ebb', NULL, 'flood') AS place
FROM input;
INSERT INTO input VALUES (1, 'flood');
ASSERT VALUES output (item, place) VALUES ('ebb', 3);
INSERT INTO input VALUES (2, NULL);
ASSERT VALUES output (item, place) VALUES (NULL, 0);
INSERT INTO input VALUES (3, 'ebb');
ASSERT VALUES output (item, place) VALUES ('flood', 1);
INSERT INTO input VALUES (4, 'slack');
ASSERT VALUES output (item, place) VALUES (NULL, 0);
INSERT INTO input VALUES (0, 'EBB');
ASSERT VALUES output (item, place) VALUES (NULL, 0);
