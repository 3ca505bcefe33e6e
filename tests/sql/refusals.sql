-- Statements that are refused, each with the part of its message that names the cause.

CREATE STREAM s (id INT KEY, n INT, t STRING, a ARRAY<INT>, m MAP<STRING, INT>, box STRUCT<x INT>)
  WITH (kafka_topic='s', format='JSON', partitions=2);
CREATE STREAM r (id INT KEY, n INT) WITH (kafka_topic='r', format='JSON');
CREATE TABLE u (id INT PRIMARY KEY, n INT) WITH (kafka_topic='u', format='JSON');
CREATE TABLE v (id INT PRIMARY KEY, n INT) WITH (kafka_topic='v', format='JSON');
CREATE STREAM w (id INT KEY, n INT)
  WITH (kafka_topic='w', format='JSON', window_type='TUMBLING', window_size='1 SECOND');

--@test: an unknown source
--@expected.error: there is no stream or table named RR
SELECT * FROM rr;

--@test: an unknown column
--@expected.error: there is no column IDD in S
SELECT idd FROM s;

--@test: an unknown qualifier
--@expected.error: Q is not a stream, table or alias in FROM
SELECT q.* FROM s;

--@test: a dot for a field
--@expected.error: write BOX->field
SELECT box.x FROM s;

--@test: an unknown field
--@expected.error: there is no field Y in BOX
SELECT box->y FROM s;

--@test: an ambiguous column
--@expected.error: column N is ambiguous: write S.N or U.N
SELECT n FROM s JOIN u ON s.id = u.id;

--@test: a repeated name
--@expected.error: two columns are called N
CREATE STREAM x AS SELECT id, n, t AS n FROM s;

--@test: a pseudocolumn with no alias
--@expected.error: give it another with AS
CREATE STREAM x AS SELECT id, ROWTIME FROM s;

--@test: a pseudocolumn as an alias
--@expected.error: ROWOFFSET is a reserved column name
SELECT n AS rowoffset FROM s;

--@test: the fields of a number
--@expected.error: ->* needs a STRUCT
SELECT n->* FROM s;

--@test: a bare NULL
--@expected.error: a bare NULL has no type
SELECT NULL FROM s;

--@test: a comparison with NULL
--@expected.error: write IS NULL or IS NOT NULL
SELECT n = NULL FROM s;

--@test: a comparison across kinds
--@expected.error: cannot compare N (INTEGER) with T (STRING)
SELECT n = t FROM s;

--@test: an order of arrays
--@expected.error: has no order
SELECT a < a FROM s;

--@test: a bad time opposite ROWTIME
--@expected.error: 'noon' is not a timestamp
SELECT * FROM s WHERE ROWTIME > 'noon';

--@test: arithmetic on text
--@expected.error: cannot do arithmetic on T (STRING) and N (INTEGER)
SELECT t + n FROM s;

--@test: negated text
--@expected.error: cannot negate T
SELECT -t FROM s;

--@test: a WHERE that is no condition
--@expected.error: WHERE needs a BOOLEAN
SELECT * FROM s WHERE n;

--@test: LIKE on a number
--@expected.error: LIKE needs a STRING
SELECT n LIKE '1%' FROM s;

--@test: a CASE of two types
--@expected.error: the branches of a CASE must have one type
SELECT CASE WHEN n > 0 THEN 1 ELSE 2.5 END FROM s;

--@test: a CASE of NULLs
--@expected.error: every branch of this CASE is NULL
SELECT CASE WHEN n > 0 THEN NULL END FROM s;

--@test: a cast with no rule
--@expected.error: cannot cast N (INTEGER) to BOOLEAN
SELECT CAST(n AS BOOLEAN) FROM s;

--@test: a subscript of a number
--@expected.error: [] needs an ARRAY or a MAP
SELECT n[1] FROM s;

--@test: a subscript of the wrong type
--@expected.error: cannot be indexed by T
SELECT a[t] FROM s;

--@test: a column of another kind in a list
--@expected.error: T (STRING) does not go with the INTEGER
SELECT n IN (1, t) FROM s;

--@test: a literal that is no number in a list
--@expected.error: 'one' (STRING) does not go with the INTEGER
SELECT ARRAY[1, 'one'] FROM s;

--@test: a list of NULLs
--@expected.error: these items are all NULL
SELECT ARRAY[NULL] FROM s;

--@test: a field with no type
--@expected.error: field X has no type
SELECT STRUCT(x := NULL) FROM s;

--@test: a lambda parameter that hides a column
--@expected.error: lambda parameter N has the name of a column
SELECT TRANSFORM(a, n => n) FROM s;

--@test: an aggregate in a lambda
--@expected.error: cannot stand in a lambda
SELECT TRANSFORM(ARRAY[1], e => SUM(n)) FROM s;

--@test: an aggregate in WHERE
--@expected.error: SUM is an aggregate function, which cannot stand in WHERE
SELECT * FROM s WHERE SUM(n) > 0;

--@test: nested aggregates
--@expected.error: cannot stand in another aggregate
SELECT SUM(COUNT(*)) FROM s GROUP BY id;

--@test: nested table functions
--@expected.error: cannot stand in a table function
SELECT EXPLODE(EXPLODE(ARRAY[a])) FROM s;

--@test: a table function in CASE
--@expected.error: cannot stand inside CASE
SELECT CASE WHEN n > 0 THEN EXPLODE(a) END FROM s;

--@test: a table function over a table
--@expected.error: works only on a stream
SELECT EXPLODE(ARRAY[n]) FROM u;

--@test: a result without its key
--@expected.error: must include ID, which is the key
CREATE STREAM x AS SELECT n FROM s;

--@test: a result with its key twice
--@expected.error: the key ID is selected twice
CREATE STREAM x AS SELECT id, id AS again, n FROM s;

--@test: a result with only its key
--@expected.error: needs a column beside the key
CREATE STREAM x AS SELECT id FROM s;

--@test: a table from a stream
--@expected.error: this query gives a stream, so write CREATE STREAM
CREATE TABLE x AS SELECT * FROM s;

--@test: a stream from an aggregate
--@expected.error: this query gives a table, so write CREATE TABLE
CREATE STREAM x AS SELECT id, COUNT(*) FROM s GROUP BY id;

--@test: PARTITION BY on a table
--@expected.error: a table cannot be given another key
CREATE TABLE x AS SELECT * FROM u PARTITION BY n;

--@test: NULL among several keys
--@expected.error: NULL cannot be part of a key
CREATE STREAM x AS SELECT * FROM s PARTITION BY n, NULL;

--@test: a MAP as a new key
--@expected.error: holds a MAP, so it cannot be a key
CREATE STREAM x AS SELECT * FROM s PARTITION BY m;

--@test: a repeated key
--@expected.error: is in GROUP BY twice
CREATE TABLE x AS SELECT n, COUNT(*) FROM s GROUP BY n, n;

--@test: a format for no key
--@expected.error: PARTITION BY NULL leaves no key
CREATE STREAM x WITH (key_format='JSON') AS SELECT * FROM s PARTITION BY NULL;

--@test: an ungrouped column
--@expected.error: T is neither in GROUP BY nor inside an aggregate
CREATE TABLE x AS SELECT id, t, COUNT(*) FROM s GROUP BY id;

--@test: GROUP BY with no aggregate
--@expected.error: GROUP BY needs an aggregate function
SELECT n FROM s GROUP BY n;

--@test: a table with no GROUP BY
--@expected.error: COUNT needs GROUP BY or WINDOW here
CREATE TABLE x AS SELECT COUNT(*) FROM r;

--@test: an alias in HAVING
--@expected.error: an alias from SELECT cannot be used here, so repeat its expression
SELECT id, SUM(n) AS total FROM s GROUP BY id HAVING total > 1;

--@test: a misspelt column is not taken for its own alias
--@expected.error: there is no column BOXX in S; did you mean BOX?
SELECT boxx AS boxx FROM s;

--@test: text in double quotes
--@expected.error: there is no column JFK in S; double quotes name a column
SELECT n FROM s WHERE t = "JFK";

--@test: a quoted column in the wrong case
--@expected.error: there is no column box in S; did you mean BOX?
SELECT "box" FROM s;

--@test: HAVING with no aggregate
--@expected.error: HAVING needs GROUP BY
SELECT n FROM s HAVING n > 0;

--@test: PARTITION BY with GROUP BY
--@expected.error: PARTITION BY cannot go with an aggregate
SELECT n, COUNT(*) FROM s GROUP BY n PARTITION BY t;

--@test: an aggregate that cannot undo, over a table
--@expected.error: MAX cannot aggregate a table
SELECT n, MAX(id) FROM u GROUP BY n;

--@test: a window with no aggregate
--@expected.error: WINDOW needs an aggregate function
SELECT * FROM s WINDOW TUMBLING (SIZE 1 SECOND);

--@test: a window over a table
--@expected.error: only a stream or a windowed table can be windowed
SELECT n, COUNT(*) FROM u WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY n;

--@test: a bound inside an aggregate
--@expected.error: WINDOWSTART cannot stand inside an aggregate
SELECT n, MIN(WINDOWSTART) FROM s WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY n;

--@test: too short a retention
--@expected.error: RETENTION must cover the window's size plus the grace period, which is 3000 ms
SELECT n, COUNT(*) FROM s
  WINDOW TUMBLING (SIZE 2 SECONDS, RETENTION 2 SECONDS, GRACE PERIOD 1 SECOND) GROUP BY n;

--@test: EMIT FINAL with no window
--@expected.error: EMIT FINAL needs a WINDOW clause
SELECT n, COUNT(*) FROM s GROUP BY n EMIT FINAL;

--@test: EMIT FINAL when switched off
--@expected.error: EMIT FINAL is switched off
SET 'ksql.suppress.enabled' = 'false';
SELECT n, COUNT(*) FROM s WINDOW SESSION (1 SECOND) GROUP BY n EMIT FINAL;

--@test: a self-join
--@expected.error: S cannot be joined with itself
SELECT * FROM s a JOIN s b WITHIN 1 SECOND ON a.id = b.id;

--@test: a repeated alias
--@expected.error: two sources are called A
SELECT * FROM s a JOIN u a ON t = t;

--@test: two conditions in ON
--@expected.error: ON takes exactly one '='
SELECT * FROM s JOIN u ON s.id = u.id AND s.n = u.n;

--@test: a constant in ON
--@expected.error: must read columns of exactly one source
SELECT * FROM s JOIN u ON 1 = u.id;

--@test: an ON that ignores the joined source
--@expected.error: one side of ON must read U
SELECT * FROM s JOIN u ON s.id = s.n;

--@test: two types in ON
--@expected.error: the sides of ON must have one type
SELECT * FROM s JOIN u ON t = u.id;

--@test: a MAP in ON
--@expected.error: a join's key cannot hold a MAP
SELECT * FROM s JOIN r WITHIN 1 SECOND ON m = MAP('k' := r.n);

--@test: two streams with no WITHIN
--@expected.error: a join of two streams needs a window
SELECT * FROM s JOIN r ON s.id = r.id;

--@test: WITHIN with a table
--@expected.error: WITHIN is only for a join of two streams
SELECT * FROM s JOIN u WITHIN 1 SECOND ON s.id = u.id;

--@test: a table before a stream
--@expected.error: put the stream first
SELECT * FROM u JOIN s ON s.id = u.id;

--@test: a table joined on a value
--@expected.error: table U can be joined only on its PRIMARY KEY
SELECT * FROM s JOIN u ON s.id = u.n;

--@test: a FULL join of a stream and a table
--@expected.error: a join of a stream with a table must be INNER or LEFT
SELECT * FROM s FULL JOIN u ON s.id = u.id;

--@test: a RIGHT foreign-key join
--@expected.error: a foreign-key join must be INNER or LEFT
SELECT * FROM u RIGHT JOIN v ON u.n = v.id;

--@test: a foreign-key join after another join
--@expected.error: U.N is not the key of the joins before this one
CREATE TABLE x AS SELECT * FROM u;
SELECT * FROM u JOIN v ON u.id = v.id JOIN x ON u.n = x.id;

--@test: a foreign-key join without the left key
--@expected.error: must include U.ID
CREATE TABLE x AS SELECT v.id, v.n FROM u JOIN v ON u.n = v.id;

--@test: a FULL join without its key
--@expected.error: must include ROWKEY
CREATE TABLE x AS SELECT u.id, v.n FROM u FULL JOIN v ON u.id = v.id;

--@test: a join of windowed and plain keys
--@expected.error: the keys of W and R cannot match
SELECT * FROM w JOIN r WITHIN 1 SECOND ON w.id = r.id;

--@test: a windowed source joined on a value
--@expected.error: a windowed source can be joined only on its key
CREATE STREAM x AS SELECT * FROM w;
SELECT * FROM w JOIN x WITHIN 1 SECOND ON w.n = x.id;

--@test: a join of unequal partitions
--@expected.error: S has 2 and X has 3
CREATE TABLE x (id INT PRIMARY KEY, n INT) WITH (kafka_topic='x', format='JSON', partitions=3);
SELECT * FROM s JOIN x ON s.id = x.id;

--@test: grouping KAFKA values
--@expected.error: X has the value format KAFKA
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='KAFKA');
SELECT n, COUNT(*) FROM x GROUP BY n;

--@test: a name that is taken
--@expected.error: there is already a table named U
CREATE STREAM u (n INT) WITH (kafka_topic='x', format='JSON');

--@test: no columns
--@expected.error: X needs a list of columns
CREATE STREAM x WITH (kafka_topic='x', format='JSON');

--@test: a column declared twice
--@expected.error: two columns are called N
CREATE STREAM x (n INT, n INT) WITH (kafka_topic='x', format='JSON');

--@test: a declared pseudocolumn
--@expected.error: ROWTIME is a reserved column name
CREATE STREAM x (rowtime BIGINT) WITH (kafka_topic='x', format='JSON');

--@test: a table with no key
--@expected.error: a table needs a column marked PRIMARY KEY
CREATE TABLE x (n INT) WITH (kafka_topic='x', format='JSON');

--@test: a stream with a primary key
--@expected.error: the key of a stream is declared with KEY
CREATE STREAM x (id INT PRIMARY KEY) WITH (kafka_topic='x', format='JSON');

--@test: a MAP in a declared key
--@expected.error: K holds a MAP
CREATE STREAM x (k ARRAY<MAP<STRING, INT>> KEY) WITH (kafka_topic='x', format='JSON');

--@test: a header of the wrong type
--@expected.error: the header column H must be of type BYTES
CREATE STREAM x (h STRING HEADER('h')) WITH (kafka_topic='x', format='JSON');

--@test: a header read twice
--@expected.error: G and H read the same header
CREATE STREAM x (g BYTES HEADER('h'), h BYTES HEADER('h')) WITH (kafka_topic='x', format='JSON');

--@test: no topic
--@expected.error: KAFKA_TOPIC is missing
CREATE STREAM x (n INT) WITH (format='JSON');

--@test: an empty topic name
--@expected.error: a topic's name must have 1 to 249 characters
CREATE STREAM x (n INT) WITH (kafka_topic='', format='JSON');

--@test: no value format
--@expected.error: VALUE_FORMAT is missing
CREATE STREAM x (n INT) WITH (kafka_topic='x');

--@test: FORMAT beside KEY_FORMAT
--@expected.error: FORMAT sets both
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', key_format='JSON');

--@test: a long delimiter
--@expected.error: a delimiter must be 'TAB', 'SPACE' or one ASCII character
CREATE STREAM x WITH (value_format='DELIMITED', value_delimiter='::') AS SELECT * FROM r;

--@test: an unknown property
--@expected.error: there is no property PARTITION
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', partition=1);

--@test: a registry's property
--@expected.error: the JSON format takes no VALUE_SCHEMA_ID
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', value_schema_id=1);

--@test: a cleanup policy
--@expected.error: CLEANUP_POLICY cannot be given
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', cleanup_policy='compact');

--@test: a property of another statement
--@expected.error: this statement does not take WINDOW_TYPE
CREATE STREAM x WITH (window_type='SESSION') AS SELECT * FROM r;

--@test: a NULL property
--@expected.error: KAFKA_TOPIC is NULL
CREATE STREAM x WITH (kafka_topic=NULL) AS SELECT * FROM r;

--@test: a flag that is none
--@expected.error: WRAP_SINGLE_VALUE must be true or false
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', wrap_single_value=2);

--@test: a count that is none
--@expected.error: REPLICAS must be a whole number
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', replicas='two');

--@test: no partitions
--@expected.error: PARTITIONS must be from 1
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', partitions=0);

--@test: other partitions for a topic in use
--@expected.error: topic s exists, with 2 partitions
CREATE STREAM x (n INT) WITH (kafka_topic='s', format='JSON', partitions=3);

--@test: a retention for a table
--@expected.error: a table with no window takes no RETENTION_MS
CREATE TABLE x WITH (retention_ms=1000) AS SELECT * FROM u;

--@test: an unknown window type
--@expected.error: WINDOW_TYPE must be
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', window_type='ROLLING');

--@test: a time window with no size
--@expected.error: this WINDOW_TYPE needs a WINDOW_SIZE
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', window_type='HOPPING');

--@test: a size with no time window
--@expected.error: WINDOW_SIZE needs a WINDOW_TYPE
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', window_size='1 DAY');

--@test: an unknown time column
--@expected.error: TIMESTAMP names MS, which is not a column of X
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', timestamp='ms');

--@test: a time column of the wrong type
--@expected.error: it must be a BIGINT of milliseconds
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', timestamp='n');

--@test: a time pattern for a number
--@expected.error: TIMESTAMP_FORMAT is only for a STRING
CREATE STREAM x (n BIGINT)
  WITH (kafka_topic='x', format='JSON', timestamp='n', timestamp_format='yyyy');

--@test: a time pattern with no column
--@expected.error: TIMESTAMP_FORMAT needs TIMESTAMP
CREATE STREAM x (n INT) WITH (kafka_topic='x', format='JSON', timestamp_format='yyyy');

--@test: a replacement that changes a column
--@expected.error: cannot change or drop a column
CREATE OR REPLACE STREAM r (id INT KEY, n BIGINT) WITH (kafka_topic='r', format='JSON');

--@test: a replacement that changes the key
--@expected.error: cannot change the key
CREATE STREAM x AS SELECT * FROM r;
CREATE OR REPLACE STREAM x AS SELECT * FROM r PARTITION BY n;

--@test: a replacement that changes the topic
--@expected.error: cannot change the topic
CREATE OR REPLACE STREAM r (id INT KEY, n INT) WITH (kafka_topic='x', format='JSON');

--@test: altering the result of a query
--@expected.error: X cannot be altered, as it is the result of a query
CREATE STREAM x AS SELECT * FROM r;
ALTER STREAM x ADD COLUMN more INT;

--@test: dropping the wrong kind
--@expected.error: U is a table
DROP STREAM u;

--@test: dropping what a query reads
--@expected.error: R cannot be dropped while query CSAS_X_1 reads it
CREATE STREAM x AS SELECT * FROM r;
DROP STREAM r;

--@test: dropping what a query inserts into
--@expected.error: R cannot be dropped while query INSERTQUERY_1 writes it
INSERT INTO r SELECT id, n FROM s;
DROP STREAM r;

--@test: deleting a shared topic
--@expected.error: topic r cannot be deleted, as X uses it too
CREATE STREAM x (n INT) WITH (kafka_topic='r', format='JSON');
DROP STREAM r DELETE TOPIC;

--@test: deleting the topic of a SOURCE
--@expected.error: its topic cannot be deleted
CREATE SOURCE STREAM x (n INT) WITH (kafka_topic='x', format='JSON');
DROP STREAM x DELETE TOPIC;

--@test: a type defined twice
--@expected.error: there is already a type named P
CREATE TYPE p AS INT;
CREATE TYPE p AS INT;

--@test: dropping an unknown type
--@expected.error: there is no type named P
DROP TYPE p;

--@test: a query into a table
--@expected.error: is for streams, but U is a table
INSERT INTO u SELECT * FROM r;

--@test: a query with other columns
--@expected.error: the query gives (ID INTEGER KEY, T STRING), but R has (ID INTEGER KEY, N INTEGER)
INSERT INTO r SELECT id, t FROM s;

--@test: a query that would round a DECIMAL
--@expected.error: the query gives (ID INTEGER KEY, D DECIMAL(3, 2))
CREATE STREAM x AS SELECT id, 1.5 AS d FROM r;
INSERT INTO x SELECT id, 1.25 AS d FROM r;

--@test: a query with another window
--@expected.error: the query's window is
INSERT INTO r SELECT * FROM w;

--@test: a query into header columns
--@expected.error: X has header columns
CREATE STREAM x (id INT KEY, n INT, h BYTES HEADER('h')) WITH (kafka_topic='x', format='JSON');
INSERT INTO x SELECT * FROM r;

--@test: a query that feeds itself
--@expected.error: this query would read its own rows again
CREATE STREAM x AS SELECT * FROM r;
INSERT INTO r SELECT * FROM x;

--@test: a malformed query id
--@expected.error: QUERY_ID takes letters, digits and _
INSERT INTO r WITH (query_id='a-b') SELECT id, n FROM s;

--@test: a reserved query id
--@expected.error: QUERY_ID cannot begin with CSAS_
INSERT INTO r WITH (query_id='csas_1') SELECT id, n FROM s;

--@test: a query id that is taken
--@expected.error: there is already a query Q
INSERT INTO r WITH (query_id='q') SELECT id, n FROM s;
INSERT INTO r WITH (query_id='q') SELECT id, n FROM s;

--@test: values for a SOURCE
--@expected.error: X is read-only
CREATE SOURCE STREAM x (n INT) WITH (kafka_topic='x', format='JSON');
INSERT INTO x VALUES (1);

--@test: values for a windowed stream
--@expected.error: W is windowed
INSERT INTO w VALUES (1, 1);

--@test: too few values
--@expected.error: there are 2 columns but 1 values
INSERT INTO r VALUES (1);

--@test: a value for ROWOFFSET
--@expected.error: there is no column ROWOFFSET to insert into
INSERT INTO r (rowoffset) VALUES (1);

--@test: two values for a column
--@expected.error: N is named twice
INSERT INTO r (n, n) VALUES (1, 2);

--@test: a value for a header
--@expected.error: H is a header column
CREATE STREAM x (n INT, h BYTES HEADER('h')) WITH (kafka_topic='x', format='JSON');
INSERT INTO x (h) VALUES (NULL);

--@test: a value of the wrong type
--@expected.error: does not fit a column of type INTEGER
INSERT INTO r VALUES (1, 3000000000);

--@test: a value that would be rounded
--@expected.error: does not fit DECIMAL(2, 1) exactly
CREATE STREAM x AS SELECT id, 1.5 AS d FROM r;
INSERT INTO x VALUES (1, 1.25);

--@test: a value that fails
--@expected.error: division by zero
INSERT INTO r VALUES (1, 1 / 0);

--@test: a name as a value
--@expected.error: text goes in single quotes
INSERT INTO s (t) VALUES (hello);

--@test: a row without part of its primary key
--@expected.error: needs its PRIMARY KEY column B
CREATE TABLE x (a INT PRIMARY KEY, b INT PRIMARY KEY, n INT) WITH (kafka_topic='x', format='JSON');
INSERT INTO x (a, n) VALUES (1, 1);

--@test: a NULL primary key
--@expected.error: the PRIMARY KEY of a table's row cannot be NULL
INSERT INTO u VALUES (NULL, 1);

--@test: a time before 1970
--@expected.error: ROWTIME cannot be negative
INSERT INTO r (rowtime) VALUES (-1);

--@test: an unknown setting
--@expected.error: there is no setting 'auto.offset.rest'
SET 'auto.offset.rest' = 'earliest';

--@test: a setting of the wrong type
--@expected.error: must be 'true' or 'false'
SET 'ksql.suppress.enabled' = 'maybe';

--@test: a variable that is gone
--@expected.error: no DEFINE has given this variable a value
DEFINE c = 'n';
UNDEFINE c;
SELECT ${c} FROM s;

--@test: terminating an unknown query
--@expected.error: there is no running query Q
TERMINATE q;

--@test: PAUSE
--@expected.error: cannot be paused
PAUSE ALL;

--@test: too many windows for a record
--@expected.error: in over 1000000 windows
SELECT n, COUNT(*) FROM s WINDOW HOPPING (SIZE 1 DAY, ADVANCE BY 1 MILLISECOND) GROUP BY n;

--@test: too long a window
--@expected.error: cannot exceed 2^56 ms
SELECT n, COUNT(*) FROM s WINDOW TUMBLING (SIZE 9000000000 DAYS) GROUP BY n;

--@test: too many digits in a product
--@expected.error: this DECIMAL would have over 10000 digits
SELECT CAST(n AS DECIMAL(6000, 0)) * CAST(n AS DECIMAL(6000, 0)) FROM s;

--@test: too many joins
--@expected.error: at most 100 joins
SELECT * FROM s JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n
  JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n JOIN u ON n;

--@test: too many columns
--@expected.error: at most 10000 columns
CREATE STREAM x AS SELECT id, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 FROM r;
SELECT *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *,
  *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *,
  *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *, *,
  *, *, * FROM x;
