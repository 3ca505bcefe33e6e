-- The LIKE operator.

--@test: a pattern must cover the whole text
CREATE STREAM input (s STRING, p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT s LIKE p AS fits FROM input;
INSERT INTO input VALUES ('harbour', 'h%r');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('harbour', 'h%u');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('harbour', 'H%');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('mississippi', '%iss_pp%');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('🦊é', '__');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('', '%%');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('', '_');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('a.c\', 'a.c\');
ASSERT VALUES output (fits) VALUES (TRUE);

--@test: wildcards do not match line breaks
CREATE STREAM input (p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  'a' || CHR(10) || 'b' LIKE REPLACE(p, '/', CHR(10)) AS fits
FROM input;
INSERT INTO input VALUES ('%');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('a_b');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('%/%');
ASSERT VALUES output (fits) VALUES (TRUE);

--@test: an escape makes the next character plain
CREATE STREAM input (s STRING, p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT s LIKE p ESCAPE '§' AS fits FROM input;
INSERT INTO input VALUES ('50%', '%§%');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('50', '%§%');
ASSERT VALUES output (fits) VALUES (FALSE);
INSERT INTO input VALUES ('a§', 'a§§');
ASSERT VALUES output (fits) VALUES (TRUE);
INSERT INTO input VALUES ('a§', 'a§');
ASSERT VALUES output (fits) VALUES (NULL);

--@test: many wildcards do not make a failure slow
CREATE STREAM input (n INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT RPAD('', n, 'a') LIKE RPAD('', 80, '%a') || 'b' AS fits FROM input;
INSERT INTO input VALUES (5000);
ASSERT VALUES output (fits) VALUES (FALSE);
