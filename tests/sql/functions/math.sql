-- Rounding, powers, trigonometry and extremes. A cast to STRING shows a scale, a sign or NaN.

--@test: ABS keeps the type, and the least integer stays negative
CREATE STREAM src (i INT, b BIGINT, d DOUBLE, n DECIMAL(4, 2))
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ABS(i) AS i, ABS(b) AS b, ABS(d) AS d, ABS(n) AS n FROM src;
INSERT INTO src VALUES (-3, -4, -0.5, -1.50);
ASSERT VALUES dst (i, b, d, n) VALUES (3, 4, 0.5, 1.50);
INSERT INTO src VALUES (-2147483648, -9223372036854775808, 2, 0.25);
ASSERT VALUES dst (i, b, d, n) VALUES (-2147483648, -9223372036854775808, 2, 0.25);
INSERT INTO src VALUES (NULL, NULL, NULL, NULL);
ASSERT VALUES dst (i, b, d, n) VALUES (NULL, NULL, NULL, NULL);

--@test: SIGN
CREATE STREAM src (b BIGINT, d DOUBLE, n DECIMAL(4, 2))
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT SIGN(b) AS b, SIGN(d) AS d, SIGN(n) AS n,
  SIGN(SQRT(d)) AS root FROM src;
INSERT INTO src VALUES (-9, -0.1, -0.01);
ASSERT VALUES dst (b, d, n, root) VALUES (-1, -1, -1, 0);
INSERT INTO src VALUES (0, 0, 0);
ASSERT VALUES dst (b, d, n, root) VALUES (0, 0, 0, 0);
INSERT INTO src VALUES (9, 0.1, 0.01);
ASSERT VALUES dst (b, d, n, root) VALUES (1, 1, 1, 1);

--@test: CEIL and FLOOR keep the type and the scale
CREATE STREAM src (i INT, d DOUBLE, n DECIMAL(4, 2)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CEIL(i) AS ci, FLOOR(i) AS fi, CAST(CEIL(d) AS STRING) AS cd,
  CAST(FLOOR(d) AS STRING) AS fd, CAST(CEIL(n) AS STRING) AS cn,
  CAST(FLOOR(n) AS STRING) AS fn FROM src;
INSERT INTO src VALUES (7, 1.2, 1.20);
ASSERT VALUES dst (ci, fi, cd, fd, cn, fn) VALUES (7, 7, '2.0', '1.0', '2.00', '1.00');
INSERT INTO src VALUES (-7, -0.2, -0.20);
ASSERT VALUES dst (ci, fi, cd, fd, cn, fn) VALUES (-7, -7, '-0.0', '-1.0', '0.00', '-1.00');
INSERT INTO src VALUES (0, 3, 99.01);
ASSERT VALUES dst (ci, fi, cd, fd, cn, fn) VALUES (0, 0, '3.0', '3.0', '100.00', '99.00');

--@test: ROUND takes a tie upwards, and TRUNC goes towards zero
CREATE STREAM src (d DOUBLE, n DECIMAL(4, 2)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(d) AS rd, TRUNC(d) AS td, CAST(ROUND(n) AS STRING) AS rn,
  CAST(TRUNC(n) AS STRING) AS tn FROM src;
INSERT INTO src VALUES (2.5, 2.50);
ASSERT VALUES dst (rd, td, rn, tn) VALUES (3, 2, '3', '2');
INSERT INTO src VALUES (-2.5, -2.50);
ASSERT VALUES dst (rd, td, rn, tn) VALUES (-2, -2, '-2', '-2');
INSERT INTO src VALUES (-2.51, -2.51);
ASSERT VALUES dst (rd, td, rn, tn) VALUES (-3, -2, '-3', '-2');
INSERT INTO src VALUES (0.49999999999999994, 0.49);
ASSERT VALUES dst (rd, td, rn, tn) VALUES (0, 0, '0', '0');
INSERT INTO src VALUES (1E30, NULL);
ASSERT VALUES dst (rd, td, rn, tn) VALUES (9223372036854775807, 9223372036854775807, NULL, NULL);

--@test: a DOUBLE is rounded through its shortest text
CREATE STREAM src (d DOUBLE, places INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(d, places) AS r, TRUNC(d, places) AS t FROM src;
INSERT INTO src VALUES (1.005, 2);
ASSERT VALUES dst (r, t) VALUES (1.01, 1.0);
INSERT INTO src VALUES (-1.005, 2);
ASSERT VALUES dst (r, t) VALUES (-1.0, -1.0);
INSERT INTO src VALUES (4.35, 2);
ASSERT VALUES dst (r, t) VALUES (4.35, 4.35);
INSERT INTO src VALUES (1650, -2);
ASSERT VALUES dst (r, t) VALUES (1700, 1600);
INSERT INTO src VALUES (1.5E300, -300);
ASSERT VALUES dst (r, t) VALUES (2E300, 1E300);
INSERT INTO src VALUES (0.125, 2147483647);
ASSERT VALUES dst (r, t) VALUES (0.125, 0.125);
INSERT INTO src VALUES (987, -2147483648);
ASSERT VALUES dst (r, t) VALUES (0, 0);
INSERT INTO src VALUES (1, NULL);
ASSERT VALUES dst (r, t) VALUES (NULL, NULL);

--@test: NaN rounds to 0, but not to a number of places
CREATE STREAM src (d DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(SQRT(d)) AS whole, ROUND(SQRT(d), 1) AS placed FROM src;
INSERT INTO src VALUES (-1);
ASSERT VALUES dst (whole, placed) VALUES (0, NULL);

--@test: a DECIMAL keeps its scale when it is rounded to places
CREATE STREAM src (n DECIMAL(30, 3), places INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(ROUND(n, places) AS STRING) AS r,
  CAST(TRUNC(n, places) AS STRING) AS t FROM src;
INSERT INTO src VALUES (12.345, 2);
ASSERT VALUES dst (r, t) VALUES ('12.350', '12.340');
INSERT INTO src VALUES (-12.345, 2);
ASSERT VALUES dst (r, t) VALUES ('-12.340', '-12.340');
INSERT INTO src VALUES (15.000, -1);
ASSERT VALUES dst (r, t) VALUES ('20.000', '10.000');
INSERT INTO src VALUES (99999999999999999999.995, 2);
ASSERT VALUES dst (r, t) VALUES ('100000000000000000000.000', '99999999999999999999.990');

--@test: an integer rounds to tens, unless it overflows
CREATE STREAM src (i INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(i) AS whole, ROUND(i, 1) AS tenths, ROUND(i, -1) AS tens,
  TRUNC(i, -1) AS cut FROM src;
INSERT INTO src VALUES (-26);
ASSERT VALUES dst (whole, tenths, tens, cut) VALUES (-26, -26, -30, -20);
INSERT INTO src VALUES (2147483647);
ASSERT VALUES dst (whole, tenths, tens, cut) VALUES (2147483647, 2147483647, NULL, 2147483640);

--@test: roots and powers
CREATE STREAM src (x INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT SQRT(x) AS square, ROUND(CBRT(x), 9) AS third, POWER(x, 1.5) AS raised,
  POWER(2, -x) AS inverse FROM src;
INSERT INTO src VALUES (1);
ASSERT VALUES dst (square, third, raised, inverse) VALUES (1, 1, 1, 0.5);
INSERT INTO src VALUES (64);
ASSERT VALUES dst (square, third, raised, inverse) VALUES (8, 4, 512, 5.421010862427522E-20);
INSERT INTO src VALUES (NULL);
ASSERT VALUES dst (square, third, raised, inverse) VALUES (NULL, NULL, NULL, NULL);

--@test: logarithms
CREATE STREAM src (x DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(EXP(x), 4) AS e, ROUND(LN(x), 4) AS ln, ROUND(LOG(x), 4) AS log,
  ROUND(LOG(2, x), 4) AS bits FROM src;
INSERT INTO src VALUES (1);
ASSERT VALUES dst (e, ln, log, bits) VALUES (2.7183, 0, 0, 0);
INSERT INTO src VALUES (8);
ASSERT VALUES dst (e, ln, log, bits) VALUES (2980.958, 2.0794, 2.0794, 3);

--@test: outside its domain a function gives NaN or an infinity
CREATE STREAM src (zero DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(SQRT(zero - 1) AS STRING) AS root, CAST(LN(zero) AS STRING) AS ln,
  CAST(LOG(zero, 2) AS STRING) AS base0, CAST(LOG(1, 2) AS STRING) AS base1,
  CAST(ASIN(2) AS STRING) AS angle, CAST(COT(zero) AS STRING) AS cot,
  CAST(POWER(1, 1 / zero) AS STRING) AS one FROM src;
INSERT INTO src VALUES (0);
ASSERT VALUES dst (root, ln, base0, base1, angle, cot, one)
  VALUES ('NaN', '-Infinity', 'NaN', 'NaN', 'NaN', 'Infinity', 'NaN');

--@test: trigonometry
CREATE STREAM src (x DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(SIN(x), 6) AS sin, ROUND(COS(x), 6) AS cos,
  ROUND(TAN(x), 6) AS tan, ROUND(COT(x), 6) AS cot FROM src;
INSERT INTO src VALUES (0.5);
ASSERT VALUES dst (sin, cos, tan, cot) VALUES (0.479426, 0.877583, 0.546302, 1.830488);
INSERT INTO src VALUES (-1);
ASSERT VALUES dst (sin, cos, tan, cot) VALUES (-0.841471, 0.540302, -1.557408, -0.642093);

--@test: inverse trigonometry
CREATE STREAM src (x DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(ASIN(x), 6) AS asin, ROUND(ACOS(x), 6) AS acos,
  ROUND(ATAN(x), 6) AS atan FROM src;
INSERT INTO src VALUES (0.5);
ASSERT VALUES dst (asin, acos, atan) VALUES (0.523599, 1.047198, 0.463648);
INSERT INTO src VALUES (-1);
ASSERT VALUES dst (asin, acos, atan) VALUES (-1.570796, 3.141593, -0.785398);

--@test: hyperbolic functions
CREATE STREAM src (x DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(SINH(x), 6) AS sinh, ROUND(COSH(x), 6) AS cosh,
  ROUND(TANH(x), 6) AS tanh FROM src;
INSERT INTO src VALUES (0.5);
ASSERT VALUES dst (sinh, cosh, tanh) VALUES (0.521095, 1.127626, 0.462117);
INSERT INTO src VALUES (-1);
ASSERT VALUES dst (sinh, cosh, tanh) VALUES (-1.175201, 1.543081, -0.761594);

--@test: angles
CREATE STREAM src (x INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT RADIANS(x) / PI() AS turn, DEGREES(PI()) AS straight,
  ROUND(DEGREES(ATAN2(x, -x)), 9) AS slope FROM src;
INSERT INTO src VALUES (90);
ASSERT VALUES dst (turn, straight, slope) VALUES (0.5, 180, 135);

--@test: RANDOM is a new fraction each time
CREATE STREAM src (x INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT RANDOM() >= 0 AND RANDOM() < 1 AS bounded,
  RANDOM() <> RANDOM() AS varies FROM src;
INSERT INTO src VALUES (1);
ASSERT VALUES dst (bounded, varies) VALUES (TRUE, TRUE);

--@test: GREATEST and LEAST skip NULL
CREATE STREAM src (a INT, b INT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT GREATEST(a, b, NULL) AS high, LEAST(a, b) AS low FROM src;
INSERT INTO src VALUES (1, -2);
ASSERT VALUES dst (high, low) VALUES (1, -2);
INSERT INTO src VALUES (NULL, 5);
ASSERT VALUES dst (high, low) VALUES (5, 5);
INSERT INTO src VALUES (NULL, NULL);
ASSERT VALUES dst (high, low) VALUES (NULL, NULL);

--@test: GREATEST and LEAST order strings and dates
CREATE STREAM src (s STRING, d DATE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT GREATEST(s, 'b') AS word, LEAST(d, '2031-04-05') AS due FROM src;
INSERT INTO src VALUES ('C', '2031-04-04');
ASSERT VALUES dst (word, due) VALUES ('b', '2031-04-04');
INSERT INTO src VALUES ('ba', '2032-01-01');
ASSERT VALUES dst (word, due) VALUES ('ba', '2031-04-05');

--@test: the winner among decimals keeps its own scale
CREATE STREAM src (a DECIMAL(5, 1), b DECIMAL(4, 3)) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(GREATEST(a, b) AS STRING) AS high,
  CAST(LEAST(a, b) AS STRING) AS low, CAST(GREATEST(a, b) + a AS STRING) AS total FROM src;
INSERT INTO src VALUES (1000.5, 1.250);
ASSERT VALUES dst (high, low, total) VALUES ('1000.5', '1.250', '2001.000');

--@test: a DOUBLE among the arguments makes them all DOUBLE
CREATE STREAM src (i INT, n DECIMAL(3, 1), d DOUBLE) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT CAST(GREATEST(i, n, d) AS STRING) AS high FROM src;
INSERT INTO src VALUES (3, 2.5, 1);
ASSERT VALUES dst (high) VALUES ('3.0');

--@test: GREATEST does not choose between BIGINT and DOUBLE
--@expected.error: ambiguous
CREATE STREAM src (i INT, b BIGINT) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT GREATEST(i, b) FROM src;

--@test: LEAST does not take BOOLEAN
--@expected.error: does not accept
CREATE STREAM src (b BOOLEAN) WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT LEAST(b, b) FROM src;

--@test: GEO_DISTANCE
CREATE STREAM src (lat DOUBLE, lon DOUBLE, unit STRING)
  WITH (kafka_topic='src', value_format='JSON');
CREATE STREAM dst AS SELECT ROUND(GEO_DISTANCE(0, 0, lat, lon, unit)) AS chosen,
  ROUND(GEO_DISTANCE(0, 0, lat, lon)) AS km FROM src;
INSERT INTO src VALUES (90, 0, 'Kilometres');
ASSERT VALUES dst (chosen, km) VALUES (10008, 10008);
INSERT INTO src VALUES (0, -180, 'MI');
ASSERT VALUES dst (chosen, km) VALUES (12438, 20015);
INSERT INTO src VALUES (0, 1, NULL);
ASSERT VALUES dst (chosen, km) VALUES (111, 111);
INSERT INTO src VALUES (0, 1, 'leagues');
ASSERT VALUES dst (chosen, km) VALUES (NULL, 111);
INSERT INTO src VALUES (90.5, 0, 'km');
ASSERT VALUES dst (chosen, km) VALUES (NULL, NULL);
INSERT INTO src VALUES (0, 181, 'km');
ASSERT VALUES dst (chosen, km) VALUES (NULL, NULL);
INSERT INTO src VALUES (NULL, 0, 'km');
ASSERT VALUES dst (chosen, km) VALUES (NULL, NULL);
