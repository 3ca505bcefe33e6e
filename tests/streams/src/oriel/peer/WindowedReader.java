package oriel.peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.kstream.Windowed;

/** Prints the committed records of windowed topics as JSON Lines, through Kafka's own serdes. */
final class WindowedReader {
    private static final ObjectMapper JSON = new ObjectMapper();

    private WindowedReader() {}

    /** Each request is JOB=TOPIC, where the job says what kind of window the keys hold. */
    static void print(String broker, List<String> requests) {
        Map<String, Object> settings = Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, broker,
                ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
                ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 10);
        for (String request : requests) {
            String[] jobAndTopic = request.split("=", 2);
            var keys = Jobs.keySerde(jobAndTopic[0]).deserializer();
            try (var consumer = new KafkaConsumer<>(settings, keys, new StringDeserializer())) {
                printTopic(consumer, jobAndTopic[1]);
            }
        }
    }

    private static void printTopic(KafkaConsumer<Windowed<String>, String> consumer, String topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
            consumer.poll(Duration.ofMillis(100)).forEach(WindowedReader::printRecord);
        }
    }

    private static void printRecord(ConsumerRecord<Windowed<String>, String> record) {
        System.out.println(JSON.createObjectNode()
                .put("topic", record.topic())
                .put("key", record.key().key())
                .put("start", record.key().window().start())
                .put("end", record.key().window().end())
                .put("value", record.value()));
    }
}
