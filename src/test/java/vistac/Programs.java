package vistac;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs other processes for tests. */
public final class Programs {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    public record Result(int status, String out, String err) {}

    private Programs() {}

    public static Result run(Path folder, List<String> command) throws IOException, InterruptedException {
        Path errors = Files.createTempFile("vistac", ".err");
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectError(errors.toFile())
                    .start();
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.waitFor(), out, Files.readString(errors));
        } finally {
            Files.delete(errors);
        }
    }
}
