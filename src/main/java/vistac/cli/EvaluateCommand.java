package vistac.cli;

import picocli.CommandLine.Command;

@Command(
        name = "evaluate",
        description = "Runs the papers' experiments on your data. An interrupted one resumes.",
        subcommands = {EvaluateClusterCommand.class, EvaluateAlignCommand.class},
        footer =
                "%nExample:%n  vistac evaluate cluster data.npz:vision data.npz:touch --labels data.npz:object --out study")
final class EvaluateCommand {}
