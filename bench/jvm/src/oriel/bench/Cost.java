package oriel.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The time that this process has used, without that of the just-in-time compilers. */
record Cost(long cpuNanos, long wallNanos) {
    static Cost soFar() {
        long process = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
        return new Cost(process - compilerNanos(), System.nanoTime());
    }

    Cost minus(Cost other) {
        return new Cost(cpuNanos - other.cpuNanos, wallNanos - other.wallNanos);
    }

    String toJson() {
        return "{\"cpu_seconds\":" + cpuNanos / 1e9 + ",\"wall_seconds\":" + wallNanos / 1e9 + "}";
    }

    /** Needs -XX:-UseDynamicNumberOfCompilerThreads, so that none of their threads ends. */
    private static long compilerNanos() {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            long nanos = 0;
            for (Path thread : threads) {
                if (isCompiler(thread)) {
                    String figures = Files.readString(thread.resolve("schedstat"));
                    nanos += Long.parseLong(figures.split(" ")[0]);
                }
            }
            return nanos;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static boolean isCompiler(Path thread) {
        try {
            return Files.readString(thread.resolve("comm")).contains("CompilerThre");
        } catch (IOException threadHasEnded) {
            return false;
        }
    }
}
