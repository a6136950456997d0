package org.fabtally.agent.settings;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;
import org.fabtally.model.text.UserText;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** An element of a configuration file, with its line. Names count in any letter case. */
final class XmlElement {
    private static final int LARGEST_BYTES = 8 << 20;

    final String name;
    final int line;
    final List<XmlElement> children = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    private XmlElement(String name, int line) {
        this.name = name;
        this.line = line;
    }

    /** Returns the root. A DOCTYPE is refused, so the file can neither name another nor expand itself. */
    static XmlElement read(Path file, String what) {
        // XML allows nothing before its declaration, and the text is already decoded.
        String xml = UserText.read(file, what, LARGEST_BYTES).replaceFirst("^(\\s*+)<\\?xml\\s[^>\\n]*+>", "$1");
        Builder builder = new Builder();
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            factory.newSAXParser().parse(new InputSource(new StringReader(xml)), builder);
        } catch (SAXParseException e) {
            String problem = String.valueOf(e.getMessage()).contains("disallow-doctype-decl")
                    ? "a DOCTYPE is not accepted. Remove it."
                    : "this is not well-formed XML. %s Correct it, or copy the file again if it was cut short."
                            .formatted(Printable.of(String.valueOf(e.getMessage())));
            throw new FabtallyException("%s, line %d: %s".formatted(file, Math.max(1, e.getLineNumber()), problem), e);
        } catch (SAXException | ParserConfigurationException | IOException e) {
            throw new IllegalStateException("the JDK's XML parser failed", e);
        }
        return builder.open.getFirst().children.get(0);
    }

    String text() {
        return text.toString().strip();
    }

    boolean is(String other) {
        return name.equalsIgnoreCase(other);
    }

    /** All that a path of names leads to, in the file's order. */
    List<XmlElement> all(String... path) {
        List<XmlElement> found = List.of(this);
        for (String step : path) {
            found = found.stream()
                    .flatMap(parent -> parent.children.stream())
                    .filter(child -> child.is(step))
                    .toList();
        }
        return found;
    }

    Optional<XmlElement> last(String... path) {
        return all(path).stream().reduce((earlier, later) -> later);
    }

    private static final class Builder extends DefaultHandler {
        private final Deque<XmlElement> open = new ArrayDeque<>(List.of(new XmlElement("", 0)));
        private @Nullable Locator locator;

        @Override
        public void setDocumentLocator(Locator given) {
            locator = given;
        }

        @Override
        public void startElement(String uri, String localName, String name, Attributes attributes) {
            XmlElement element = new XmlElement(name, locator == null ? 0 : locator.getLineNumber());
            open.getLast().children.add(element);
            open.addLast(element);
        }

        @Override
        public void endElement(String uri, String localName, String name) {
            open.removeLast();
        }

        @Override
        public void characters(char[] characters, int start, int length) {
            open.getLast().text.append(characters, start, length);
        }
    }
}
