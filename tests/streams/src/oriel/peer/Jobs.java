package oriel.peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsConfig.InternalConfig;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.TimeWindowedKStream;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;

/**
 * The twins of the queries in tests/kafka/test_kafka_streams.py. Each job writes the topic
 * APPLICATION-JOB. Values are JSON text, spelt as ksqlDB spells it.
 */
final class Jobs {
    private static final Duration SIZE = Duration.ofSeconds(10);
    private static final Duration ADVANCE = Duration.ofSeconds(3);
    private static final Duration GAP = Duration.ofSeconds(2);
    private static final Duration BEFORE = Duration.ofSeconds(1);
    private static final Duration AFTER = Duration.ofSeconds(2);
    private static final Duration GRACE = Duration.ofSeconds(1);
    // With the default, Kafka Streams loses the windows that a jump in time passes over.
    private static final Duration RETENTION = Duration.ofDays(1);
    private static final long LARGE_AMOUNT = 50;
    private static final ObjectMapper JSON = new ObjectMapper();

    private Jobs() {}

    /** Runs until standard input ends, then commits and stops. */
    static void run(String broker, String application, String leftTopic, String rightTopic,
            List<String> jobs) throws IOException {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> left = builder.stream(leftTopic);
        KStream<String, String> right = builder.stream(rightTopic);
        for (String job : jobs) {
            add(job, left, right, application + "-" + job);
        }
        KafkaStreams streams = Applications.start(builder, settings(broker, application));
        System.in.transferTo(OutputStream.nullOutputStream());
        streams.close();
    }

    /** Kafka's own serde for the keys that a windowed job writes. */
    static Serde<Windowed<String>> keySerde(String job) {
        return job.equals("session")
                ? WindowedSerdes.sessionWindowedSerdeFrom(String.class)
                : WindowedSerdes.timeWindowedSerdeFrom(String.class, SIZE.toMillis());
    }

    private static Properties settings(String broker, String application) {
        Properties settings = Applications.settings(broker, application);
        settings.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        settings.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.StringSerde.class);
        settings.put(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG,
                BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 500);
        // Look for what has closed after every record, so that the clock plays no part.
        settings.put(InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_WINDOWED_AGGREGATION, 0L);
        settings.put(InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_OUTER_JOIN_SPURIOUS_RESULTS_FIX, 0L);
        return settings;
    }

    private static void add(String job, KStream<String, String> left, KStream<String, String> right,
            String sink) {
        JoinWindows within = JoinWindows.ofTimeDifferenceAndGrace(AFTER, GRACE).before(BEFORE);
        switch (job) {
            case "large" ->
                    left.filter((key, event) -> field(event, "AMOUNT") >= LARGE_AMOUNT).to(sink);
            case "inner_join" -> left.join(right, Jobs::pair, within).to(sink);
            case "left_join" -> left.leftJoin(right, Jobs::pair, within).to(sink);
            default -> aggregate(job, left.groupByKey())
                    .toStream()
                    .to(sink, Produced.with(keySerde(job), Serdes.String()));
        }
    }

    private static KTable<Windowed<String>, String> aggregate(String job,
            KGroupedStream<String, String> events) {
        return switch (job) {
            case "tumbling" -> finalTotals(events.windowedBy(TimeWindows.ofSizeWithNoGrace(SIZE)));
            case "tumbling_grace" ->
                    finalTotals(events.windowedBy(TimeWindows.ofSizeAndGrace(SIZE, GRACE)));
            case "hopping" -> finalTotals(
                    events.windowedBy(TimeWindows.ofSizeWithNoGrace(SIZE).advanceBy(ADVANCE)));
            case "sliding" -> finalTotals(
                    events.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(SIZE, GRACE)));
            case "session" -> events.windowedBy(SessionWindows.ofInactivityGapAndGrace(GAP, GRACE))
                    .emitStrategy(EmitStrategy.onWindowClose())
                    .aggregate(() -> totals(0, 0), Jobs::addEvent, Jobs::mergeTotals, longLived());
            default -> throw new IllegalArgumentException("There is no job " + job);
        };
    }

    private static KTable<Windowed<String>, String> finalTotals(
            TimeWindowedKStream<String, String> windows) {
        return windows.emitStrategy(EmitStrategy.onWindowClose())
                .aggregate(() -> totals(0, 0), Jobs::addEvent, longLived());
    }

    private static <S extends StateStore> Materialized<String, String, S> longLived() {
        return Materialized.<String, String, S>with(Serdes.String(), Serdes.String())
                .withRetention(RETENTION);
    }

    private static String totals(long count, long total) {
        return "{\"N\":" + count + ",\"TOTAL\":" + total + "}";
    }

    private static String addEvent(String key, String event, String totals) {
        return mergeTotals(key, totals, totals(1, field(event, "AMOUNT")));
    }

    private static String mergeTotals(String key, String one, String other) {
        long count = field(one, "N") + field(other, "N");
        return totals(count, field(one, "TOTAL") + field(other, "TOTAL"));
    }

    private static String pair(String left, String right) {
        Long rightId = right == null ? null : field(right, "ID");
        return "{\"LEFT_ID\":" + field(left, "ID") + ",\"RIGHT_ID\":" + rightId + "}";
    }

    private static long field(String object, String name) {
        try {
            return JSON.readTree(object).required(name).longValue();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
