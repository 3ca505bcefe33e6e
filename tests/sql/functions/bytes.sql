-- Functions between bytes and their spellings.

--@test: ENCODE respells bytes
CREATE STREAM input (s STRING, source STRING, target STRING)
  WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT ENCODE(s, source, target) AS encoded FROM input;
INSERT INTO input VALUES ('Zoë', 'utf8', 'HEX');
ASSERT VALUES output (encoded) VALUES ('5a6fc3ab');
INSERT INTO input VALUES ('5A6FC3AB', 'hex', 'base64');
ASSERT VALUES output (encoded) VALUES ('Wm/Dqw==');
INSERT INTO input VALUES ('Wm_Dqw', 'base64', 'utf8');
ASSERT VALUES output (encoded) VALUES ('Zoë');
INSERT INTO input VALUES ('Zoë', 'ascii', 'utf8');
ASSERT VALUES output (encoded) VALUES ('Zo?');
INSERT INTO input VALUES ('Zoë', 'utf8', 'ascii');
ASSERT VALUES output (encoded) VALUES ('Zo��');
INSERT INTO input VALUES ('0xA0B', 'hex', 'base64');
ASSERT VALUES output (encoded) VALUES ('Cgs=');
INSERT INTO input VALUES ('x''5a''', 'hex', 'ascii');
ASSERT VALUES output (encoded) VALUES ('Z');
INSERT INTO input VALUES ('A0B', 'hex', 'base64');
ASSERT VALUES output (encoded) VALUES (NULL);
INSERT INTO input VALUES ('5a', 'hex', 'hex');
ASSERT VALUES output (encoded) VALUES (NULL);
INSERT INTO input VALUES ('5a', 'hex', 'morse');
ASSERT VALUES output (encoded) VALUES (NULL);

--@test: TO_BYTES and FROM_BYTES
CREATE STREAM input (s STRING, e STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  FROM_BYTES(TO_BYTES(s, e), 'hex') AS hex,
  FROM_BYTES(TO_BYTES(s, e), e) AS back
FROM input;
INSERT INTO input VALUES ('Zoë', 'utf8');
ASSERT VALUES output (hex, back) VALUES ('5A6FC3AB', 'Zoë');
INSERT INTO input VALUES ('Zoë', 'ascii');
ASSERT VALUES output (hex, back) VALUES ('5A6F3F', 'Zo?');
INSERT INTO input VALUES ('00ff', 'hex');
ASSERT VALUES output (hex, back) VALUES ('00FF', '00FF');
INSERT INTO input VALUES ('AP8', 'base64');
ASSERT VALUES output (hex, back) VALUES ('00FF', 'AP8=');
INSERT INTO input VALUES ('', 'hex');
ASSERT VALUES output (hex, back) VALUES ('', '');
INSERT INTO input VALUES ('0g', 'hex');
ASSERT VALUES output (hex, back) VALUES (NULL, NULL);
INSERT INTO input VALUES ('a', 'morse');
ASSERT VALUES output (hex, back) VALUES (NULL, NULL);

--@test: FROM_BYTES replaces what is not UTF-8
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT FROM_BYTES(TO_BYTES(s, 'hex'), 'utf8') AS text FROM input;
INSERT INTO input VALUES ('61FF62E282');
ASSERT VALUES output (text) VALUES ('a�b�');

--@test: numbers take exactly their size
CREATE STREAM input (b BYTES, o STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  INT_FROM_BYTES(b, o) AS i,
  BIGINT_FROM_BYTES(b, o) AS l,
  INT_FROM_BYTES(b) AS usual
FROM input;
INSERT INTO input VALUES (TO_BYTES('FFFFFFFE', 'hex'), 'BIG_ENDIAN');
ASSERT VALUES output (i, l, usual) VALUES (-2, NULL, -2);
INSERT INTO input VALUES (TO_BYTES('01000000', 'hex'), 'little_endian');
ASSERT VALUES output (i, l, usual) VALUES (1, NULL, 16777216);
INSERT INTO input VALUES (TO_BYTES('0000000100000000', 'hex'), 'BIG_ENDIAN');
ASSERT VALUES output (i, l, usual) VALUES (NULL, 4294967296, NULL);
INSERT INTO input VALUES (TO_BYTES('00000001', 'hex'), 'MIDDLE_ENDIAN');
ASSERT VALUES output (i, l, usual) VALUES (NULL, NULL, 1);

--@test: DOUBLE_FROM_BYTES
CREATE STREAM input (b BYTES, o STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT DOUBLE_FROM_BYTES(b, o) AS d FROM input;
INSERT INTO input VALUES (TO_BYTES('3FF8000000000000', 'hex'), 'BIG_ENDIAN');
ASSERT VALUES output (d) VALUES (1.5E0);
INSERT INTO input VALUES (TO_BYTES('00000000000004C0', 'hex'), 'LITTLE_ENDIAN');
ASSERT VALUES output (d) VALUES (-2.5E0);
INSERT INTO input VALUES (TO_BYTES('3FF8', 'hex'), 'BIG_ENDIAN');
ASSERT VALUES output (d) VALUES (NULL);

--@test: MD5 digests UTF-8
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT MD5(s) AS digest FROM input;
INSERT INTO input VALUES ('abc');
ASSERT VALUES output (digest) VALUES ('900150983cd24fb0d6963f7d28e17f72');
INSERT INTO input VALUES ('Zoë');
ASSERT VALUES output (digest) VALUES ('fb44af73417cf03c023d098e7f07c114');
INSERT INTO input VALUES (NULL);
ASSERT VALUES output (digest) VALUES (NULL);

--@test: UUID formats 16 bytes
CREATE STREAM input (b BYTES) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT UUID(b) AS id FROM input;
INSERT INTO input VALUES (TO_BYTES('00112233445566778899AABBCCDDEEFF', 'hex'));
ASSERT VALUES output (id) VALUES ('00112233-4455-6677-8899-aabbccddeeff');
INSERT INTO input VALUES (TO_BYTES('0011', 'hex'));
ASSERT VALUES output (id) VALUES (NULL);

--@test: UUID makes a new one of version 4 each time
CREATE STREAM input (p STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  LEN(REGEXP_EXTRACT(p, UUID())) AS length,
  UUID() = UUID() AS repeats
FROM input;
INSERT INTO input VALUES ('^\p{XDigit}{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$');
ASSERT VALUES output (length, repeats) VALUES (36, FALSE);
