-- Functions that take a regular expression, spelt as in Java.

--@test: REGEXP_EXTRACT gives the first match or its group
CREATE STREAM input (p STRING, s STRING, g INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  REGEXP_EXTRACT(p, s) AS whole,
  REGEXP_EXTRACT(p, s, g) AS part
FROM input;
INSERT INTO input VALUES ('(\d+)-(\d+)', 'at 12-345, 6-7', 2);
ASSERT VALUES output (whole, part) VALUES ('12-345', '345');
INSERT INTO input VALUES ('(\d+)-(\d+)', 'at 12-345', 3);
ASSERT VALUES output (whole, part) VALUES ('12-345', NULL);
INSERT INTO input VALUES ('(\d+)-(\d+)', 'at 12-345', -1);
ASSERT VALUES output (whole, part) VALUES ('12-345', NULL);
INSERT INTO input VALUES ('(a)|(b)', 'b', 1);
ASSERT VALUES output (whole, part) VALUES ('b', NULL);
INSERT INTO input VALUES ('x', 'abc', 0);
ASSERT VALUES output (whole, part) VALUES (NULL, NULL);
INSERT INTO input VALUES ('(', 'abc', 0);
ASSERT VALUES output (whole, part) VALUES (NULL, NULL);
INSERT INTO input VALUES ('.', '🦊', 0);
ASSERT VALUES output (whole, part) VALUES ('🦊', '🦊');

--@test: REGEXP_EXTRACT_ALL gives every match
CREATE STREAM input (p STRING, s STRING, g INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REGEXP_EXTRACT_ALL(p, s, g) AS parts FROM input;
INSERT INTO input VALUES ('(\w)=\d', 'a=1 b=2', 1);
ASSERT VALUES output (parts) VALUES (ARRAY['a', 'b']);
INSERT INTO input VALUES ('a*', 'éaa', 0);
ASSERT VALUES output (parts) VALUES (ARRAY['', 'aa', '']);
INSERT INTO input VALUES ('(a)|b', 'ab', 1);
ASSERT VALUES output (parts) VALUES (ARRAY['a', NULL]);
INSERT INTO input VALUES ('a', 'a', 1);
ASSERT VALUES output (parts) VALUES (NULL);

--@test: REGEXP_EXTRACT_ALL without a match is empty
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ARRAY_LENGTH(REGEXP_EXTRACT_ALL('x', s)) AS matches FROM input;
INSERT INTO input VALUES ('abc');
ASSERT VALUES output (matches) VALUES (0);

--@test: REGEXP_REPLACE expands groups
CREATE STREAM input (s STRING, p STRING, r STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REGEXP_REPLACE(s, p, r) AS replaced FROM input;
INSERT INTO input VALUES ('5 May, 6 June', '(\d) (\w+)', '$2 $1');
ASSERT VALUES output (replaced) VALUES ('May 5, June 6');
INSERT INTO input VALUES ('ab', '(?<first>a)', '<${first}$10\$>');
ASSERT VALUES output (replaced) VALUES ('<aa0$>b');
INSERT INTO input VALUES ('aé', '', '-');
ASSERT VALUES output (replaced) VALUES ('-a-é-');
INSERT INTO input VALUES ('ab', 'a', '$2');
ASSERT VALUES output (replaced) VALUES (NULL);
INSERT INTO input VALUES ('ab', 'a', '\');
ASSERT VALUES output (replaced) VALUES (NULL);
INSERT INTO input VALUES ('ab', 'x', '$2');
ASSERT VALUES output (replaced) VALUES ('ab');

--@test: REGEXP_SPLIT_TO_ARRAY keeps empty pieces unless the pattern matches nothing
CREATE STREAM input (s STRING, p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REGEXP_SPLIT_TO_ARRAY(s, p) AS pieces FROM input;
INSERT INTO input VALUES (',a;;b,', '[,;]');
ASSERT VALUES output (pieces) VALUES (ARRAY['', 'a', '', 'b', '']);
INSERT INTO input VALUES ('ab,,', ',?');
ASSERT VALUES output (pieces) VALUES (ARRAY['a', 'b']);
INSERT INTO input VALUES ('aé', '');
ASSERT VALUES output (pieces) VALUES (ARRAY['a', 'é']);
INSERT INTO input VALUES ('OneTwo', '(?=[A-Z])');
ASSERT VALUES output (pieces) VALUES (ARRAY['One', 'Two']);
INSERT INTO input VALUES ('', ',');
ASSERT VALUES output (pieces) VALUES (ARRAY['']);

--@test: Java's own spellings are understood
CREATE STREAM input (p STRING, s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT REGEXP_EXTRACT(p, s) AS found FROM input;
INSERT INTO input VALUES ('[\w-.]+', '<a-b.c>');
ASSERT VALUES output (found) VALUES ('a-b.c');
INSERT INTO input VALUES ('[a-z&&[^aeiou]]+', 'eighth');
ASSERT VALUES output (found) VALUES ('ghth');
INSERT INTO input VALUES ('[^a[0-9]]+', 'a1bc2');
ASSERT VALUES output (found) VALUES ('bc');
INSERT INTO input VALUES ('\p{Alpha}+\P{Digit}', '1ab!');
ASSERT VALUES output (found) VALUES ('ab!');
INSERT INTO input VALUES ('\p{IsGreek}+', 'aβγ');
ASSERT VALUES output (found) VALUES ('βγ');
INSERT INTO input VALUES ('\u00e9\ud83e\udd8a', 'aé🦊');
ASSERT VALUES output (found) VALUES ('é🦊');
INSERT INTO input VALUES ('(?iu)É', 'é');
ASSERT VALUES output (found) VALUES ('é');
INSERT INTO input VALUES ('\w+', 'éa');
ASSERT VALUES output (found) VALUES ('a');
INSERT INTO input VALUES ('(?U)\w+', 'éa');
ASSERT VALUES output (found) VALUES ('éa');
INSERT INTO input VALUES ('\Q[a\E', '[a');
ASSERT VALUES output (found) VALUES ('[a');
INSERT INTO input VALUES ('(?=a)b?a', 'xa');
ASSERT VALUES output (found) VALUES ('a');
INSERT INTO input VALUES ('[a[b]', 'a');
ASSERT VALUES output (found) VALUES (NULL);

--@test: a match can start inside a line break
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  LEN(REGEXP_EXTRACT('\s\w', CHR(13) || CHR(10) || s)) AS length
FROM input;
INSERT INTO input VALUES ('a');
ASSERT VALUES output (length) VALUES (2);

--@test: endless backtracking fails only its row
CREATE STREAM input (n INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  REGEXP_REPLACE(RPAD('', n, 'a') || '!', '^(a|aa)+$', '') AS replaced
FROM input;
INSERT INTO input VALUES (90);
ASSERT VALUES output (replaced) VALUES (NULL);
INSERT INTO input VALUES (3);
ASSERT VALUES output (replaced) VALUES ('aaa!');
