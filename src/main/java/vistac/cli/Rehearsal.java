package vistac.cli;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import vistac.experiment.SimulatedFabrics;
import vistac.io.NpyArray;
import vistac.io.SafeFiles;

/** Runs each command once in the given folder, so that the launcher can archive the classes that real runs load. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        SimulatedFabrics fabrics = SimulatedFabrics.generate(0);
        SafeFiles.write(folder.resolve("vision.npy"), out -> NpyArray.write(fabrics.vision(), out));
        SafeFiles.write(folder.resolve("touch.npy"), out -> NpyArray.write(fabrics.touch(), out));
        Files.write(folder.resolve("fabrics.csv"), fabrics.fabrics().names());
        List<String> commands = List.of(
                "cluster @vision.npy @touch.npy -k 12 --epochs 1 --drop 0.1 --labels @fabrics.csv --out @clusters",
                "align @vision.npy @touch.npy --groups @fabrics.csv @fabrics.csv --out @shared",
                "predict @shared none @touch.npy --against 1 --out @groups",
                "embed @clusters @vision.npy none --out @codes.npy");
        PrintWriter nowhere = new PrintWriter(new StringWriter());
        for (String command : commands) {
            String[] words = Arrays.stream(command.split(" ", -1))
                    .map(word -> word.replace("@", folder + File.separator))
                    .toArray(String[]::new);
            VistacCommand.run(words, nowhere, nowhere);
        }
    }
}
