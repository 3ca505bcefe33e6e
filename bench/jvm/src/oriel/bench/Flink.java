package oriel.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * Flink WARM_UP.sql IDLE.sql TIMED.sql [SETTING=VALUE]...
 *
 * <p>Runs three scripts, and prints what the last cost beyond the second. That one has next to no
 * input, so it stands for planning and for starting and stopping the cluster.
 */
public final class Flink {
    private Flink() {}

    public static void main(String[] arguments) throws Exception {
        Configuration settings = new Configuration();
        for (String setting : List.of(arguments).subList(3, arguments.length)) {
            String[] parts = setting.split("=", 2);
            settings.setString(parts[0], parts[1]);
        }
        run(Path.of(arguments[0]), settings);
        Cost startUp = run(Path.of(arguments[1]), settings);
        System.out.println(run(Path.of(arguments[2]), settings).minus(startUp).toJson());
        System.exit(0);
    }

    private static Cost run(Path script, Configuration settings) throws Exception {
        TableEnvironment tables = TableEnvironment.create(settings);
        tables.createTemporarySystemFunction("MILLIS", Millis.class);
        System.gc(); // What the last script left is not this one's to collect.
        Cost before = Cost.soFar();
        for (String statement : Files.readString(script).strip().split(";")) {
            tables.executeSql(statement).await();
        }
        return Cost.soFar().minus(before);
    }

    /** A window's bound in epoch milliseconds, which SQL gives only by way of a string. */
    public static final class Millis extends ScalarFunction {
        public Long eval(
                @DataTypeHint(value = "TIMESTAMP(3)", bridgedTo = TimestampData.class)
                TimestampData time) {
            return time.getMillisecond();
        }
    }
}
