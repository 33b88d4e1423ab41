package io.sluice.tools.cli;

import io.sluice.tools.capture.CaptureSource;
import io.sluice.tools.capture.LackedFlags;
import io.sluice.tools.capture.Progress;
import io.sluice.tools.capture.WholeFile;
import io.sluice.tools.rewrite.EditOptions;
import io.sluice.tools.rewrite.Rewriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice rewrite}. */
@Command(
        name = "rewrite",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Edit a capture's frames with tcprewrite's flags, keeping ICRCs and times intact.")
final class RewriteCommand extends CaptureCommand {
    @Option(
            names = {"-i", "--infile"},
            required = true,
            paramLabel = "FILE",
            description = "The capture; - for standard input.")
    String inName = "";

    @Option(
            names = {"-o", "--outfile"},
            required = true,
            paramLabel = "FILE",
            description = "Where to write it, in the same format; - for standard output.")
    String outName = "";

    @Mixin
    EditOptions options;

    @Option(
            names = {
                "-d",
                "--dbug",
                "-v",
                "-A",
                "--decode",
                "--fragroute",
                "--fragdir",
                "--skip-soft-errors",
                "--save-opts",
                "--load-opts",
                "--suppress-warnings"
            },
            arity = "0..1",
            hidden = true,
            paramLabel = LackedFlags.LABEL)
    List<String> lacked = new ArrayList<>();

    RewriteCommand() {
        super("tcprewrite");
    }

    @Override
    void work() throws IOException {
        Rewriter rewriter = new Rewriter(checked(options::editor), this::warn);
        boolean prints = outName.equals(CaptureSource.STANDARD);
        try (CaptureSource source = CaptureSource.open(inName);
                Progress progress = new Progress(source, spec.commandLine().getErr(), false)) {
            if (CaptureSource.isSameFile(inName, outName)) {
                throw usage("the output is the input; give it another name");
            }
            if (prints) {
                rewriter.rewrite(source, output, outName, progress);
                return;
            }
            try (WholeFile file = WholeFile.create(outName)) {
                rewriter.rewrite(source, file, outName, progress);
                file.commit();
            }
        }
    }
}
