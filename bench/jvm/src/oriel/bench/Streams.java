package oriel.bench;

import java.io.OutputStream;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/**
 * Streams NAME=VALUE...
 *
 * <p>Runs a {@link Job} in Kafka Streams. Names that begin with "job." describe it, and the others
 * are Kafka's settings. An application writes the topic of its own name.
 *
 * <p>With job.records it goes through that many twice, first as APPLICATION-warm-up, and prints the
 * cost of the second pass from its first record to its last commit. Without, it runs until standard
 * input ends.
 */
public final class Streams {
    private Streams() {}

    public static void main(String[] arguments) throws Exception {
        Properties settings = new Properties();
        for (String setting : arguments) {
            String[] parts = setting.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        String application = settings.getProperty(StreamsConfig.APPLICATION_ID_CONFIG);
        if (settings.containsKey("job.records")) {
            pass(settings, application + "-warm-up");
            System.gc(); // What the first pass left is not the second's to collect.
            System.out.println(pass(settings, application).toJson());
        } else {
            KafkaStreams streams = start(settings, application, () -> {});
            System.in.transferTo(OutputStream.nullOutputStream());
            streams.close();
        }
    }

    private static Cost pass(Properties settings, String application) throws InterruptedException {
        Progress progress = new Progress(Long.parseLong(settings.getProperty("job.records")));
        KafkaStreams streams = start(settings, application, progress::countRecord);
        progress.finished.await();
        streams.close();
        return Cost.soFar().minus(progress.atFirst);
    }

    /** A failure of the application ends the process. */
    private static KafkaStreams start(Properties settings, String application, Runnable onRecord) {
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, application);
        KafkaStreams streams =
                new KafkaStreams(new Job(settings, onRecord).writing(application), settings);
        streams.setUncaughtExceptionHandler(failure -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
        return streams;
    }

    private static final class Progress {
        final CountDownLatch finished = new CountDownLatch(1);
        Cost atFirst;
        private final long records;
        private long seen;

        Progress(long records) {
            this.records = records;
        }

        void countRecord() {
            if (++seen == 1) {
                atFirst = Cost.soFar();
            }
            if (seen == records) {
                finished.countDown();
            }
        }
    }
}
