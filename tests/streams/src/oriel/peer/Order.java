package oriel.peer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import org.apache.kafka.common.errors.SerializationException;

/** What the benchmark needs of a line of bench/orders.c. */
record Order(long time, double amount) {
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

    /** Builds no tree, and converts only the two fields. */
    static Order parse(byte[] bytes) {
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
