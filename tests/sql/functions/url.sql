-- Functions that take URLs apart and escape their parameters.

--@test: protocol, host and port
CREATE STREAM input (u STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  URL_EXTRACT_PROTOCOL(u) AS protocol,
  URL_EXTRACT_HOST(u) AS host,
  URL_EXTRACT_PORT(u) AS port
FROM input;
INSERT INTO input VALUES ('https://me:pw@Shop.example:8443/a');
ASSERT VALUES output (protocol, host, port) VALUES ('https', 'Shop.example', 8443);
INSERT INTO input VALUES ('ftp://192.0.2.7:');
ASSERT VALUES output (protocol, host, port) VALUES ('ftp', '192.0.2.7', NULL);
INSERT INTO input VALUES ('http://[2001:db8::1]:80');
ASSERT VALUES output (protocol, host, port) VALUES ('http', '[2001:db8::1]', 80);
INSERT INTO input VALUES ('http://my_shop.example:80/');
ASSERT VALUES output (protocol, host, port) VALUES ('http', NULL, NULL);
INSERT INTO input VALUES ('http://shop.example:99999999999/');
ASSERT VALUES output (protocol, host, port) VALUES ('http', NULL, NULL);
INSERT INTO input VALUES ('//shop.example');
ASSERT VALUES output (protocol, host, port) VALUES (NULL, 'shop.example', NULL);
INSERT INTO input VALUES ('shop.example/a');
ASSERT VALUES output (protocol, host, port) VALUES (NULL, NULL, NULL);
INSERT INTO input VALUES ('mailto:me@shop.example');
ASSERT VALUES output (protocol, host, port) VALUES ('mailto', NULL, NULL);
INSERT INTO input VALUES ('https://shop.example/a b');
ASSERT VALUES output (protocol, host, port) VALUES (NULL, NULL, NULL);

--@test: path, query and fragment are decoded
CREATE STREAM input (u STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  URL_EXTRACT_PATH(u) AS path,
  URL_EXTRACT_QUERY(u) AS q,
  URL_EXTRACT_FRAGMENT(u) AS fragment
FROM input;
INSERT INTO input VALUES ('https://shop.example/caf%C3%A9/é?a=1+2%203#top%21');
ASSERT VALUES output (path, q, fragment) VALUES ('/café/é', 'a=1+2 3', 'top!');
INSERT INTO input VALUES ('https://shop.example');
ASSERT VALUES output (path, q, fragment) VALUES ('', NULL, NULL);
INSERT INTO input VALUES ('?#');
ASSERT VALUES output (path, q, fragment) VALUES ('', '', '');
INSERT INTO input VALUES ('/%FF');
ASSERT VALUES output (path, q, fragment) VALUES ('/�', NULL, NULL);
INSERT INTO input VALUES ('mailto:me?a=1#b');
ASSERT VALUES output (path, q, fragment) VALUES (NULL, NULL, 'b');
INSERT INTO input VALUES ('/a%2?b');
ASSERT VALUES output (path, q, fragment) VALUES (NULL, NULL, NULL);
INSERT INTO input VALUES ('/a#b#c');
ASSERT VALUES output (path, q, fragment) VALUES (NULL, NULL, NULL);

--@test: URL_EXTRACT_PARAMETER decodes before it splits
CREATE STREAM input (u STRING, name STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT URL_EXTRACT_PARAMETER(u, name) AS found FROM input;
INSERT INTO input VALUES ('/?ab=0&a=1=2&a=3', 'a');
ASSERT VALUES output (found) VALUES ('1=2');
INSERT INTO input VALUES ('/?a=x%26b=y', 'b');
ASSERT VALUES output (found) VALUES ('y');
INSERT INTO input VALUES ('/?a&b=1', 'a');
ASSERT VALUES output (found) VALUES ('');
INSERT INTO input VALUES ('/?a=1', 'A');
ASSERT VALUES output (found) VALUES (NULL);
INSERT INTO input VALUES ('/', 'a');
ASSERT VALUES output (found) VALUES (NULL);

--@test: URL_ENCODE_PARAM and URL_DECODE_PARAM use form encoding
CREATE STREAM input (s STRING) WITH (kafka_topic='input', value_format='JSON');
CREATE STREAM output AS SELECT
  URL_ENCODE_PARAM(s) AS encoded,
  URL_DECODE_PARAM(s) AS decoded
FROM input;
INSERT INTO input VALUES ('é &~-_.*');
ASSERT VALUES output (encoded, decoded) VALUES ('%C3%A9+%26%7E-_.*', 'é &~-_.*');
INSERT INTO input VALUES ('a+%c3%a9');
ASSERT VALUES output (encoded, decoded) VALUES ('a%2B%25c3%25a9', 'a é');
INSERT INTO input VALUES ('100%');
ASSERT VALUES output (encoded, decoded) VALUES ('100%25', NULL);
INSERT INTO input VALUES ('');
ASSERT VALUES output (encoded, decoded) VALUES ('', '');
