package oriel.bench;

import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** The benchmark's aggregate. It is stored in binary, and is JSON only in the result. */
record Revenue(long orders, double amount, long lastTime) {
    static final Revenue NONE = new Revenue(0, 0, Long.MIN_VALUE);
    static final Serde<Revenue> SERDE = Serdes.serdeFrom(
            (topic, revenue) -> revenue == null ? null : revenue.toBytes(),
            (topic, bytes) -> bytes == null ? null : fromBytes(bytes));

    Revenue plus(Order order) {
        return new Revenue(orders + 1, amount + order.amount(), Math.max(lastTime, order.time()));
    }

    Revenue plus(Revenue other) {
        long last = Math.max(lastTime, other.lastTime);
        return new Revenue(orders + other.orders, amount + other.amount, last);
    }

    String toJson() {
        return "{\"ORDER_COUNT\":" + orders + ",\"REVENUE\":" + amount
                + ",\"LAST_TS\":" + lastTime + "}";
    }

    private byte[] toBytes() {
        return ByteBuffer.allocate(24).putLong(orders).putDouble(amount).putLong(lastTime).array();
    }

    private static Revenue fromBytes(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        return new Revenue(buffer.getLong(), buffer.getDouble(), buffer.getLong());
    }
}
