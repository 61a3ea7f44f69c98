package vistac.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;

/** The entry point of the jar. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (!Jvm.isTuned()) {
            System.exit(Jvm.restartTuned(arguments));
        }
        System.exit(VistacCommand.run(
                arguments,
                new PrintWriter(System.out, true, Charset.defaultCharset()),
                new PrintWriter(System.err, true, Charset.defaultCharset())));
    }
}
