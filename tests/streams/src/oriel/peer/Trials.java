package oriel.peer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KGroupedStream;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.SessionWindows;
import org.apache.kafka.streams.kstream.SlidingWindows;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.Suppressed.BufferConfig;
import org.apache.kafka.streams.kstream.Suppressed.StrictBufferConfig;
import org.apache.kafka.streams.kstream.TimeWindowedKStream;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.apache.kafka.streams.kstream.Windowed;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;

/**
 * The twin of tests/builder/run_topology.c, which describes the input and the output. It has the
 * commands that suppress needs, and takes one record in each push. An instance is one trial.
 */
final class Trials {
    private static final String NOTHING = "-";
    private static final Duration LONG_RETENTION = Duration.ofDays(1);

    private final PrintWriter out;
    private final Path stateFolder;
    private final StreamsBuilder builder = new StreamsBuilder();
    private KGroupedStream<String, String> grouped;
    private KTable<Windowed<String>, String> windows;
    private KTable<?, String> table;
    private TopologyTestDriver driver;
    private boolean isFull;

    private Trials(PrintWriter out, Path stateFolder) {
        this.out = out;
        this.stateFolder = stateFolder;
    }

    static void run(Path stateFolder) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        Trials trial = new Trials(out, stateFolder);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            trial.obey(line.split(" "));
            if (line.equals("end")) {
                trial = new Trials(out, stateFolder);
            }
        }
        out.flush();
    }

    private void obey(String[] words) {
        Consumed<String, String> asText = Consumed.with(Serdes.String(), Serdes.String());
        switch (words[0]) {
            case "stream" -> grouped = group(builder.stream(words[1], asText));
            case "table" -> table = builder.table(words[1], asText);
            case "tumbling", "hopping", "sliding", "session" -> windows = collect(words);
            case "collect", "collect-merging" -> table = windows;
            case "until-closes" ->
                    table = windows.suppress(Suppressed.untilWindowCloses(strictBuffer(words[1])));
            case "until-limit" -> table = table.suppress(
                    Suppressed.untilTimeLimit(span(words[1]), buffer(words[2], words[3])));
            case "build" -> build();
            case "push" -> push(words[1], words[2], words[3], Long.parseLong(words[4]));
            case "end" -> end();
            default -> throw new IllegalArgumentException("There is no command " + words[0]);
        }
    }

    /** Oriel aggregates no record without a value. The windows of Kafka Streams would. */
    private static KGroupedStream<String, String> group(KStream<String, String> stream) {
        return stream.filter((key, value) -> value != null).groupByKey();
    }

    private KTable<Windowed<String>, String> collect(String[] words) {
        Duration size = span(words[1]);
        Duration grace = span(words[words.length - 1]);
        return switch (words[0]) {
            case "session" -> collectSessions(size, grace);
            case "sliding" -> collect(
                    grouped.windowedBy(SlidingWindows.ofTimeDifferenceAndGrace(size, grace)));
            case "hopping" -> collect(grouped.windowedBy(
                    TimeWindows.ofSizeAndGrace(size, grace).advanceBy(span(words[2]))));
            default -> collect(grouped.windowedBy(TimeWindows.ofSizeAndGrace(size, grace)));
        };
    }

    private static KTable<Windowed<String>, String> collect(
            TimeWindowedKStream<String, String> windowed) {
        return windowed.aggregate(() -> "", (key, value, list) -> append(list, value),
                keptFor(LONG_RETENTION));
    }

    /** With this retention the store holds a session for just as long as it is open. */
    private KTable<Windowed<String>, String> collectSessions(Duration gap, Duration grace) {
        return grouped.windowedBy(SessionWindows.ofInactivityGapAndGrace(gap, grace))
                .aggregate(() -> "", (key, value, list) -> append(list, value),
                        (key, first, second) -> sorted(append(first, second)),
                        keptFor(gap.plus(grace).plusMillis(1)));
    }

    private static <S extends StateStore> Materialized<String, String, S> keptFor(Duration time) {
        return Materialized.<String, String, S>with(Serdes.String(), Serdes.String())
                .withRetention(time)
                .withLoggingDisabled();
    }

    private static String append(String list, String more) {
        return list.isEmpty() ? more : list + "," + more;
    }

    private static String sorted(String list) {
        return Arrays.stream(list.split(","))
                .sorted(Comparator.comparingInt(Integer::parseInt))
                .collect(Collectors.joining(","));
    }

    private static Duration span(String milliseconds) {
        return Duration.ofMillis(Long.parseLong(milliseconds));
    }

    private static StrictBufferConfig strictBuffer(String maxRecords) {
        long cap = Long.parseLong(maxRecords);
        return cap == 0
                ? BufferConfig.unbounded()
                : BufferConfig.maxRecords(cap).shutDownWhenFull();
    }

    private static BufferConfig<?> buffer(String maxRecords, String whenFull) {
        return whenFull.equals("early")
                ? BufferConfig.maxRecords(Long.parseLong(maxRecords)).emitEarlyWhenFull()
                : strictBuffer(maxRecords);
    }

    private void build() {
        Properties settings = new Properties();
        settings.put(StreamsConfig.STATE_DIR_CONFIG, stateFolder.toString());
        settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
        settings.put(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG,
                BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
        table.toStream().process(() -> this::print);
        driver = new TopologyTestDriver(builder.build(), settings);
    }

    private void print(Record<?, String> row) {
        Object key = row.key();
        String bounds = "0 0";
        if (key instanceof Windowed<?> windowed) {
            key = windowed.key();
            bounds = windowed.window().start() + " " + windowed.window().end();
        }
        String value = row.value() == null ? NOTHING : row.value();
        out.println("row " + key + " " + value + " " + row.timestamp() + " " + bounds);
    }

    private void push(String topic, String key, String value, long time) {
        if (isFull) {
            return;
        }
        try {
            driver.createInputTopic(topic, new StringSerializer(), new StringSerializer())
                    .pipeInput(orNull(key), orNull(value), time);
        } catch (StreamsException failure) {
            isFull = tellsOfFullBuffer(failure);
            if (!isFull) {
                throw failure;
            }
        }
        out.println(isFull ? "full" : "pushed");
    }

    private static String orNull(String word) {
        return word.equals(NOTHING) ? null : word;
    }

    private static boolean tellsOfFullBuffer(Throwable failure) {
        return failure != null && (String.valueOf(failure.getMessage()).contains("max capacity")
                || tellsOfFullBuffer(failure.getCause()));
    }

    private void end() {
        driver.close();
        out.println("end");
    }
}
