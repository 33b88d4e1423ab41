package io.sluice.tools.nic.conform;

import io.sluice.codec.capture.Direction;
import io.sluice.codec.capture.PcapngWriter;
import io.sluice.congestion.time.Picos;
import io.sluice.tools.nic.conform.Outcome.Verdict;
import io.sluice.tools.nic.conform.script.Breach;
import io.sluice.tools.nic.conform.script.Seen;
import io.sluice.tools.text.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Puts outcomes into text, JUnit XML and captures.
 *
 * @param failures the folder of the captures
 */
record Reports(Path failures) {
    private static final String SUITE = "sluice.nic.conform";

    List<String> text(Outcome outcome) {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%-5s %-29s %s",
                outcome.verdict().label,
                outcome.test().name(),
                outcome.note()));
        explain(outcome).forEach(line -> lines.add("      " + line));
        return lines.stream().map(Printable::of).toList();
    }

    static String summary(List<Outcome> outcomes) {
        long errors = Outcome.count(outcomes, Verdict.ERROR);
        return outcomes.size() + (outcomes.size() == 1 ? " case: " : " cases: ")
                + Outcome.count(outcomes, Verdict.PASS) + " passed, "
                + Outcome.count(outcomes, Verdict.FAIL) + " failed, "
                + Outcome.count(outcomes, Verdict.NOT_APPLICABLE) + " not applicable"
                + (errors > 0 ? ", " + errors + " could not run" : "");
    }

    Path capture(Outcome outcome) {
        return failures.resolve(outcome.test().name() + ".pcapng");
    }

    /** Writes a failed case's frames, with the breach as a comment on the one that it cites. */
    static void writeCapture(Outcome outcome, OutputStream stream, long startNs, long startPs) throws IOException {
        Breach breach = Objects.requireNonNull(outcome.breach());
        PcapngWriter writer = new PcapngWriter(stream);
        int port = writer.addInterface("tester");
        for (Seen seen : outcome.transcript()) {
            int length = seen.frame().capacity();
            writer.write(
                    port,
                    startNs + (seen.timePs() - startPs) / Picos.NANOSECOND,
                    seen.frame(),
                    0,
                    length,
                    length,
                    seen.isFromEndpoint() ? Direction.INBOUND : Direction.OUTBOUND,
                    seen.number() == breach.frame() ? breach.rule().label() + ": " + breach.detail() : null);
        }
        writer.flush();
    }

    String junit(List<Outcome> outcomes) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", SUITE);
            xml.writeAttribute("tests", Integer.toString(outcomes.size()));
            xml.writeAttribute("failures", Long.toString(Outcome.count(outcomes, Verdict.FAIL)));
            xml.writeAttribute("errors", Long.toString(Outcome.count(outcomes, Verdict.ERROR)));
            xml.writeAttribute("skipped", Long.toString(Outcome.count(outcomes, Verdict.NOT_APPLICABLE)));
            xml.writeAttribute(
                    "time",
                    seconds(outcomes.stream().mapToLong(Outcome::durationPs).sum()));
            for (Outcome outcome : outcomes) {
                xml.writeCharacters("\n  ");
                writeCase(xml, outcome);
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text + "\n";
    }

    private void writeCase(XMLStreamWriter xml, Outcome outcome) throws XMLStreamException {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", SUITE);
        xml.writeAttribute("name", outcome.test().name());
        xml.writeAttribute("time", seconds(outcome.durationPs()));
        Breach breach = outcome.breach();
        if (breach != null) {
            xml.writeStartElement("failure");
            xml.writeAttribute("type", breach.rule().label());
            xml.writeAttribute("message", Printable.of("frame " + breach.frame() + ": " + breach.detail()));
            xml.writeCharacters(String.join("\n", text(outcome)));
            xml.writeEndElement();
        } else if (outcome.verdict() != Verdict.PASS) {
            xml.writeEmptyElement(outcome.verdict() == Verdict.ERROR ? "error" : "skipped");
            xml.writeAttribute("message", Printable.of(outcome.note()));
        }
        xml.writeEndElement();
    }

    private List<String> explain(Outcome outcome) {
        Breach breach = outcome.breach();
        if (breach == null) {
            return List.of();
        }
        return List.of(
                "rule " + breach.rule().label() + ": " + breach.rule().sentence(),
                "frame " + breach.frame() + " of " + capture(outcome) + ": " + breach.detail());
    }

    private static String seconds(long durationPs) {
        return String.format(Locale.ROOT, "%.3f", (double) durationPs / Picos.SECOND);
    }
}
