package oriel.bench;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** What the benchmark needs of a line of bench/orders.c. */
record Order(long time, double amount) {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

    static final Serde<Order> IN_TOPIC = Serdes.serdeFrom(
            (topic, order) -> {
                throw new UnsupportedOperationException("Orders are only read");
            },
            (topic, bytes) -> parse(bytes));
    static final Serde<Order> IN_STORE = Serdes.serdeFrom(
            (topic, order) -> order == null ? null : order.toBytes(),
            (topic, bytes) -> bytes == null ? null : fromBytes(bytes));

    private byte[] toBytes() {
        return ByteBuffer.allocate(16).putLong(time).putDouble(amount).array();
    }

    private static Order fromBytes(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new Order(buffer.getLong(), buffer.getDouble());
    }

    /** Builds no tree, and converts only the two fields. */
    private static Order parse(byte[] bytes) {
        long time = -1;
        double amount = 0;
        try (JsonParser parser = JSON.createParser(bytes)) {
            parser.nextToken();
            String name;
            while ((name = parser.nextFieldName()) != null) {
                parser.nextToken();
                switch (name) {
                    case "ts" -> time = parser.getLongValue();
                    case "amount" -> amount = parser.getDoubleValue();
                    default -> parser.skipChildren();
                }
            }
        } catch (IOException failure) {
            throw new SerializationException(failure);
        }
        return new Order(time, amount);
    }
}
