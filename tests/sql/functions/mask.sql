-- Functions that hide the characters of a text.

--@test: MASK hides each class of character
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT MASK(s) AS masked FROM input;
INSERT INTO input VALUES ('Ab-12 Éß٣');
ASSERT VALUES output (masked) VALUES ('Xx-nn-Xxn');
INSERT INTO input VALUES ('🦊');
ASSERT VALUES output (masked) VALUES ('--');
INSERT INTO input VALUES ('');
ASSERT VALUES output (masked) VALUES ('');
INSERT INTO input VALUES (NULL);
ASSERT VALUES output (masked) VALUES (NULL);

--@test: a mask is one character, or NULL to leave its class alone
CREATE STREAM input (s STRING, other STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT MASK(s, '█', NULL, '#', other) AS masked FROM input;
INSERT INTO input VALUES ('Ab-1🦊', '_');
ASSERT VALUES output (masked) VALUES ('█b_#__');
INSERT INTO input VALUES ('Ab-1🦊', NULL);
ASSERT VALUES output (masked) VALUES ('█b-#🦊');
INSERT INTO input VALUES ('Ab-1', '__');
ASSERT VALUES output (masked) VALUES (NULL);
INSERT INTO input VALUES ('Ab-1', '');
ASSERT VALUES output (masked) VALUES (NULL);

--@test: a count picks the side to mask or to keep
CREATE STREAM input (s STRING, n INT) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  MASK_LEFT(s, n) AS l,
  MASK_RIGHT(s, n) AS r,
  MASK_KEEP_LEFT(s, n) AS kl,
  MASK_KEEP_RIGHT(s, n) AS kr
FROM input;
INSERT INTO input VALUES ('Ab123', 2);
ASSERT VALUES output (l, r, kl, kr) VALUES ('Xx123', 'Ab1nn', 'Abnnn', 'Xxn23');
INSERT INTO input VALUES ('Ab123', 0);
ASSERT VALUES output (l, r, kl, kr) VALUES ('Ab123', 'Ab123', 'Xxnnn', 'Xxnnn');
INSERT INTO input VALUES ('Ab123', 9);
ASSERT VALUES output (l, r, kl, kr) VALUES ('Xxnnn', 'Xxnnn', 'Ab123', 'Ab123');
INSERT INTO input VALUES ('🦊', 1);
ASSERT VALUES output (l, r, kl, kr) VALUES ('-?', '?-', '?-', '-?');
INSERT INTO input VALUES ('Ab123', -1);
ASSERT VALUES output (l, r, kl, kr) VALUES (NULL, NULL, NULL, NULL);
INSERT INTO input VALUES ('Ab123', NULL);
ASSERT VALUES output (l, r, kl, kr) VALUES (NULL, NULL, NULL, NULL);

--@test: the forms with a count take masks too
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT MASK_KEEP_RIGHT(s, 4, NULL, NULL, '*', NULL) AS masked FROM input;
INSERT INTO input VALUES ('1234-5678-9012');
ASSERT VALUES output (masked) VALUES ('****-****-9012');
