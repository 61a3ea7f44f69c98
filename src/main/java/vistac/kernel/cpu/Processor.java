package vistac.kernel.cpu;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** What this JVM lets the microkernels use. */
final class Processor {
    private static final HotSpotDiagnosticMXBean VM =
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);

    /** Without the instruction, Java computes a fused multiply-add through BigDecimal. */
    static final boolean HAS_FMA = isOn("UseFMA");

    private Processor() {}

    /** Why the Vector API cannot be used, and the mend. */
    static Optional<String> obstacleToVectors() {
        try {
            Class.forName("jdk.incubator.vector.Vector", false, Processor.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            return Optional.of("the Vector API is off; start Java with --add-modules jdk.incubator.vector");
        }
        if (!HAS_FMA) {
            return Optional.of("this processor or JVM has no fused multiply-add");
        }
        if (!isOn("UseCompiler") || !option("TieredStopAtLevel").equals("4")) {
            return Optional.of("the optimising compiler is off; remove -Xint or -XX:TieredStopAtLevel");
        }
        return Optional.empty();
    }

    private static boolean isOn(String name) {
        return Boolean.parseBoolean(option(name));
    }

    private static String option(String name) {
        try {
            return VM.getVMOption(name).getValue();
        } catch (IllegalArgumentException notHotSpot) {
            return "";
        }
    }
}
