package vistac.kernel.cuda;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import vistac.kernel.UnavailableException;

/**
 * Loads JCuda's native libraries. They were linked against CUDA 12, and the calls made here are the same in CUDA 13, so
 * private copies are given the names and symbol versions of the release that is installed.
 */
final class JniLibraries {
    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";
    private static final Map<String, String> CLASSES = Map.of(
            "JCudaDriver", "jcuda.driver.JCudaDriver",
            "JCublas2", "jcuda.jcublas.JCublas2",
            "JCusolver", "jcuda.jcusolver.JCusolver");

    private JniLibraries() {}

    @SuppressWarnings("restricted") // jvm.options allows native access
    static void load(Installation installation) throws UnavailableException {
        try {
            installation.files().forEach(file -> System.load(file.toString()));
            Path folder = Files.createTempDirectory("vistac-cuda");
            try {
                for (Map.Entry<String, String> library : CLASSES.entrySet()) {
                    load(library.getKey(), library.getValue(), installation.release(), folder);
                }
            } finally {
                Files.delete(folder);
            }
        } catch (ClassNotFoundException e) {
            throw new UnavailableException(
                    "JCuda is not on the class path", "add the dependencies that docs/gpu.md lists");
        } catch (IOException | LinkageError e) {
            // JCuda's message is a whole stack trace, whose last error is the loader's own.
            String cause = e.toString()
                    .lines()
                    .reduce((kept, line) -> line.contains("Error: ") ? line : kept)
                    .orElseThrow();
            throw new UnavailableException(
                    "the CUDA libraries did not load (" + cause + ")",
                    "they must all be of one release, and java.io.tmpdir must allow programs to run");
        }
    }

    private static void load(String library, String javaClass, Installation.Release release, Path folder)
            throws IOException, ClassNotFoundException {
        String name = "lib" + library + "-12.6.0-linux-x86_64.so";
        Path copy = folder.resolve(name);
        String usual = System.getProperty(TEMPORARY_FOLDER);
        try (InputStream in = JniLibraries.class.getResourceAsStream("/lib/" + name)) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            Files.write(copy, relinked(in.readAllBytes(), release));
            // JCuda takes a file of this name from the temporary folder, which other users could otherwise write to.
            System.setProperty(TEMPORARY_FOLDER, folder.toString());
            Class.forName(javaClass);
        } finally {
            System.setProperty(TEMPORARY_FOLDER, usual);
            Files.deleteIfExists(copy);
        }
    }

    /** Nothing here calls the multi-GPU solver, and symbols bind on first use, so plain cuSOLVER stands in for it. */
    private static byte[] relinked(byte[] library, Installation.Release release) {
        String bytes = new String(library, StandardCharsets.ISO_8859_1);
        bytes = renamed(bytes, Installation.Release.CUDA_12.blas, release.blas);
        bytes = renamed(bytes, Installation.Release.CUDA_12.solver, release.solver);
        bytes = renamed(bytes, "libcusolverMg.so.11", release.solver);
        return bytes.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** A library's name is also its symbols' version, which an ELF file keeps both as text and as a hash. */
    private static String renamed(String bytes, String from, String to) {
        return bytes.replace(from, to + "\0".repeat(from.length() - to.length()))
                .replace(elfHash(from), elfHash(to));
    }

    private static String elfHash(String name) {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash << 4) + name.charAt(i);
            hash = (hash ^ ((hash & 0xf0000000) >>> 24)) & 0x0fffffff;
        }
        byte[] bytes = ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(hash)
                .array();
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
