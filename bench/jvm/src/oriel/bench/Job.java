package oriel.bench;

import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.JoinWindows;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.StreamJoined;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindowedKStream;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.processor.StateStore;

/** The twins of the queries in bench/oriel_sql.py, in the Kafka Streams DSL. */
final class Job {
    private final Properties settings;
    private final Runnable onRecord;
    private final StreamsBuilder builder;
    private final String kind;
    // "changes", or one of the two ways to final results: "suppress", which can use the record
    // cache, and "on-close".
    private final String emit;
    private final Duration size;
    private final Duration grace;

    Job(Properties settings, Runnable onRecord) {
        this.settings = settings;
        this.onRecord = onRecord;
        builder = new StreamsBuilder(new TopologyConfig(new StreamsConfig(settings)));
        kind = settings.getProperty("job.kind");
        emit = settings.getProperty("job.emit");
        size = duration("job.size.ms");
        grace = duration("job.grace.ms");
    }

    Topology writing(String sink) {
        if (kind.equals("join")) {
            join(sink);
        } else {
            aggregate(sink);
        }
        return builder.build();
    }

    private Duration duration(String setting) {
        return Duration.ofMillis(Long.parseLong(settings.getProperty(setting)));
    }

    private <K> KStream<K, Order> source(String setting, Serde<K> keys) {
        Consumed<K, Order> consumed = Consumed.with(keys, Order.IN_TOPIC)
                .withTimestampExtractor((record, partitionTime) -> ((Order) record.value()).time());
        return builder.stream(settings.getProperty(setting), consumed)
                .peek((key, order) -> onRecord.run());
    }

    private void join(String sink) {
        Serde<Long> keys = Serdes.Long();
        source("job.orders", keys)
                .join(source("job.payments", keys), Job::pair,
                        JoinWindows.ofTimeDifferenceAndGrace(size, grace),
                        StreamJoined.with(keys, Order.IN_STORE, Order.IN_STORE))
                .to(sink, Produced.with(keys, Serdes.String()));
    }

    private static String pair(Order order, Order payment) {
        return "{\"ORDERED\":" + order.amount() + ",\"PAID\":" + payment.amount() + "}";
    }

    private void aggregate(String sink) {
        KTable<Windowed<String>, Revenue> table =
                windowed(source("job.orders", Serdes.String()).groupByKey());
        if (emit.equals("suppress")) {
            table = table.suppress(
                    Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()));
        }
        Serde<Windowed<String>> keys = kind.equals("session")
                ? WindowedSerdes.sessionWindowedSerdeFrom(String.class)
                : WindowedSerdes.timeWindowedSerdeFrom(String.class, size.toMillis());
        table.toStream().mapValues(Revenue::toJson).to(sink, Produced.with(keys, Serdes.String()));
    }

    private KTable<Windowed<String>, Revenue> windowed(KGroupedStream<String, Order> orders) {
        return switch (kind) {
            case "tumbling", "hopping" -> revenue(orders.windowedBy(
                    TimeWindows.ofSizeAndGrace(size, grace).advanceBy(duration("job.advance.ms"))));
            case "sliding" -> revenue(
                    orders.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(size, grace)));
            case "session" -> orders.windowedBy(SessionWindows.ofInactivityGapAndGrace(size, grace))
                    .emitStrategy(emitStrategy())
                    .aggregate(() -> Revenue.NONE, (key, order, sum) -> sum.plus(order),
                            (key, one, other) -> one.plus(other), store());
            default -> throw new IllegalArgumentException("There is no window kind " + kind);
        };
    }

    private KTable<Windowed<String>, Revenue> revenue(TimeWindowedKStream<String, Order> windows) {
        return windows.emitStrategy(emitStrategy())
                .aggregate(() -> Revenue.NONE, (key, order, sum) -> sum.plus(order), store());
    }

    private EmitStrategy emitStrategy() {
        return emit.equals("on-close")
                ? EmitStrategy.onWindowClose()
                : EmitStrategy.onWindowUpdate();
    }

    /** With the least retention, a window can expire just before "on-close" emits it. */
    private <S extends StateStore> Materialized<String, Revenue, S> store() {
        Materialized<String, Revenue, S> store = Materialized.with(Serdes.String(), Revenue.SERDE);
        return emit.equals("on-close")
                ? store.withRetention(size.plus(grace).multipliedBy(3))
                : store;
    }
}
