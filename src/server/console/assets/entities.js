// entities.js - Says how each answer of /ksql is shown: as a {message}, a {text} or a {table}.

/** `columns` has, for each heading, the function that gets an item's value. */
function tableOf(items, columns) {
  const readers = Object.values(columns);
  const rows = items.map((item) => readers.map((read) => read(item) ?? ""));
  return { table: { headings: Object.keys(columns), rows } };
}

function fieldText({ name, schema }) {
  return `${name} ${typeText(schema)}`;
}

function typeText({ type, fields, memberSchema, parameters }) {
  switch (type) {
    case "ARRAY":
      return `ARRAY<${typeText(memberSchema)}>`;
    case "MAP":
      return `MAP<STRING, ${typeText(memberSchema)}>`;
    case "STRUCT":
      return `STRUCT<${fields.map(fieldText).join(", ")}>`;
    case "DECIMAL":
      return `DECIMAL(${parameters.precision}, ${parameters.scale})`;
    default:
      return type;
  }
}

function sourcesTable(sources) {
  return tableOf(sources, {
    Name: (source) => source.name,
    Topic: (source) => source.topic,
    "Key format": (source) => source.keyFormat,
    "Value format": (source) => source.valueFormat,
    Windowed: (source) => source.isWindowed ?? Boolean(source.windowType),
  });
}

function queriesTable(queries) {
  return tableOf(queries, {
    Query: (query) => query.id,
    Type: (query) => query.queryType,
    State: (query) => query.state,
    Writes: (query) => query.sinks.join(", "),
    SQL: (query) => query.queryString ?? query.statementText,
  });
}

function topicsTable({ topics }) {
  return tableOf(topics, {
    Topic: (topic) => topic.name,
    Partitions: (topic) => topic.replicaInfo.length,
    Replicas: (topic) => topic.replicaInfo[0],
  });
}

function describeSource({ sourceDescription: source }) {
  const columns = tableOf(source.fields, {
    Column: (field) => field.name,
    Type: (field) => typeText(field.schema),
    Role: (field) => field.type,
  });
  const details = [source.statement, source.statistics, source.errorStats].filter(Boolean);
  return { ...columns, text: source.extended ? details.join("\n\n") : null };
}

function describeFunction({ name, functions }) {
  const argumentText = ({ type, isVariadic }) => (isVariadic ? `${type}...` : type);
  return tableOf(functions, {
    Call: (form) => `${name}(${form.arguments.map(argumentText).join(", ")})`,
    Gives: (form) => form.returnType,
    Description: (form) => form.description,
  });
}

const NAME_AND_VALUE = { Name: (item) => item.name, Value: (item) => item.value };

const PRESENTERS = {
  currentStatus: (entity) => ({ message: entity.commandStatus.message }),
  warning_entity: (entity) => ({ message: entity.message, isWarning: true }),
  terminate_query: (entity) => ({ message: `Terminated ${entity.queryId}.` }),
  assert_topic: () => ({ message: "The assertion holds" }),
  assert_schema: () => ({ message: "The assertion holds" }),
  streams: (entity) => sourcesTable(entity.streams),
  tables: (entity) => sourcesTable(entity.tables),
  source_descriptions: (entity) => sourcesTable(entity.sourceDescriptions),
  sourceDescription: describeSource,
  kafka_topics: topicsTable,
  kafka_topics_extended: topicsTable,
  queries: (entity) => queriesTable(entity.queries),
  query_descriptions: (entity) => queriesTable(entity.queryDescriptions),
  queryDescription: (entity) => ({ text: entity.queryDescription.executionPlan }),
  properties: (entity) => tableOf(entity.properties, NAME_AND_VALUE),
  variables: (entity) => tableOf(entity.variables, NAME_AND_VALUE),
  function_names: (entity) =>
    tableOf(entity.functions, { Name: (item) => item.name, Type: (item) => item.type }),
  describe_function: describeFunction,
  type_list: (entity) =>
    tableOf(Object.entries(entity.types), {
      Name: ([name]) => name,
      Type: ([, schema]) => typeText(schema),
    }),
};

export function present(entity) {
  return PRESENTERS[entity["@type"]]?.(entity) ?? { text: JSON.stringify(entity, null, 2) };
}
