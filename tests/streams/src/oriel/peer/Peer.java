package oriel.peer;

import java.nio.file.Path;
import java.util.List;

/** The command line of the Kafka Streams programs that Oriel is compared with. */
public final class Peer {
    private static final String USAGE = """
            Usage: Peer jobs BROKER APPLICATION LEFT_TOPIC RIGHT_TOPIC JOB...
                   Peer read BROKER JOB=TOPIC...
                   Peer trials STATE_FOLDER""";

    private Peer() {}

    public static void main(String[] arguments) throws Exception {
        List<String> words = List.of(arguments);
        int count = words.size();
        String command = count > 0 ? words.get(0) : "";
        if (command.equals("jobs") && count >= 6) {
            List<String> jobs = words.subList(5, count);
            Jobs.run(words.get(1), words.get(2), words.get(3), words.get(4), jobs);
        } else if (command.equals("read") && count >= 3) {
            WindowedReader.print(words.get(1), words.subList(2, count));
        } else if (command.equals("trials") && count == 2) {
            Trials.run(Path.of(words.get(1)));
        } else {
            System.err.println(USAGE);
            System.exit(2);
        }
    }
}
