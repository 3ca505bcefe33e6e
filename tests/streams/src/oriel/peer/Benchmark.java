package oriel.peer;

import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.StreamsConfig.InternalConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.EmitStrategy;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindowedKStream;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.kstream.WindowedSerdes;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;

/**
 * The twin of bench/kafka_tumbling.sql, with in-memory stores. It goes through the topic twice, as
 * the applications APPLICATION-warm-up and APPLICATION, each of which writes the topic of its own
 * name. It prints the CPU seconds of the whole process from the first record to the last of the
 * second pass, so neither start-up nor most compiling counts.
 */
final class Benchmark {
    private static final Duration SIZE = Duration.ofMinutes(5);
    private static final Duration GRACE = Duration.ofMinutes(1);
    // With the least retention, a window can expire just before it is emitted.
    private static final Duration RETENTION = Duration.ofMinutes(30);
    private static final Serde<Order> ORDERS = Serdes.serdeFrom(
            (topic, order) -> {
                throw new UnsupportedOperationException("Orders are only read");
            },
            (topic, bytes) -> Order.parse(bytes));

    private final String broker;
    private final String source;
    private final long records;
    private final String strategy;

    Benchmark(String broker, String source, long records, String strategy) {
        this.broker = broker;
        this.source = source;
        this.records = records;
        this.strategy = strategy;
    }

    void run(String application) throws InterruptedException {
        pass(application + "-warm-up");
        System.out.println(pass(application).toNanos() / 1e9);
    }

    private Duration pass(String application) throws InterruptedException {
        Stopwatch stopwatch = new Stopwatch(records);
        StreamsBuilder builder = new StreamsBuilder();
        Consumed<String, Order> consumed = Consumed.with(Serdes.String(), ORDERS)
                .withTimestampExtractor((record, partitionTime) -> ((Order) record.value()).time());
        TimeWindowedKStream<String, Order> windows = builder.stream(source, consumed)
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(SIZE, GRACE));
        Serde<Windowed<String>> keys =
                WindowedSerdes.timeWindowedSerdeFrom(String.class, SIZE.toMillis());
        finalResults(windows, stopwatch)
                .toStream()
                .mapValues(Revenue::toJson)
                .to(application, Produced.with(keys, Serdes.String()));

        KafkaStreams streams = Applications.start(builder, settings(application));
        Duration cpuTime = stopwatch.await();
        streams.close();
        return cpuTime;
    }

    /** Kafka Streams has two ways to final results. Only `suppress` can use the record cache. */
    private KTable<Windowed<String>, Revenue> finalResults(
            TimeWindowedKStream<String, Order> windows, Stopwatch stopwatch) {
        return switch (strategy) {
            case "suppress" -> aggregate(windows, stopwatch)
                    .suppress(Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded()));
            case "on-close" ->
                    aggregate(windows.emitStrategy(EmitStrategy.onWindowClose()), stopwatch);
            default -> throw new IllegalArgumentException("There is no strategy " + strategy);
        };
    }

    private static KTable<Windowed<String>, Revenue> aggregate(
            TimeWindowedKStream<String, Order> windows, Stopwatch stopwatch) {
        Materialized<String, Revenue, WindowStore<Bytes, byte[]>> store = Materialized
                .<String, Revenue>as(Stores.inMemoryWindowStore("revenue", RETENTION, SIZE, false))
                .withKeySerde(Serdes.String())
                .withValueSerde(Revenue.SERDE);
        return windows.aggregate(() -> Revenue.NONE, (zipcode, order, revenue) -> {
            stopwatch.countRecord();
            return revenue.plus(order);
        }, store);
    }

    private Properties settings(String application) {
        Properties settings = Applications.settings(broker, application);
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 2000); // As in ksqlDB and Oriel.
        settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 256L << 20);
        settings.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 20_000);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 10_000);
        settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, 1 << 20);
        settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
        // A backlog passes many windows in a second, the default, and they would expire unseen.
        settings.put(InternalConfig.EMIT_INTERVAL_MS_KSTREAMS_WINDOWED_AGGREGATION, 0L);
        return settings;
    }

    /** Takes the process's CPU time at the first record and the last, none of which is late. */
    private static final class Stopwatch {
        private final long records;
        private final CountDownLatch finished = new CountDownLatch(1);
        private long seen;
        private Duration atFirst;
        private Duration atLast;

        Stopwatch(long records) {
            this.records = records;
        }

        void countRecord() {
            if (++seen == 1) {
                atFirst = cpuTime();
            }
            if (seen == records) {
                atLast = cpuTime();
                finished.countDown();
            }
        }

        Duration await() throws InterruptedException {
            finished.await();
            return atLast.minus(atFirst);
        }

        private static Duration cpuTime() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }
}
