package dev.bobbin.driver;

import dev.bobbin.BobbinException;
import dev.bobbin.common.settings.Keys;
import dev.bobbin.engine.Environment;
import dev.bobbin.engine.file.HadoopSetup;
import dev.bobbin.scheduler.Policy;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the FAIR scheduler's pools from an XML file. */
final class PoolFile {
    private static final String RESOURCE = "fairscheduler.xml";

    private PoolFile() {}

    static Map<String, Policy.PoolRules> read(Environment environment) {
        var location = environment.settings().find(Keys.POOL_FILE);
        try (var in = location.isPresent()
                ? open(location.get(), environment)
                : environment.loader().getResourceAsStream(RESOURCE)) {
            return in == null ? Map.of() : parse(in);
        } catch (SAXParseException e) {
            throw unusable(location, "line " + e.getLineNumber() + " is not valid XML: " + e.getMessage(), e);
        } catch (NoSuchFileException e) {
            throw unusable(
                    location,
                    "it does not exist where the driver runs. Correct " + Keys.POOL_FILE.key()
                            + "; in cluster mode, give a Hadoop URI or put " + RESOURCE + " in the jar.",
                    e);
        } catch (IOException | SAXException | ParserConfigurationException | IllegalArgumentException e) {
            throw unusable(location, e.getMessage(), e);
        }
    }

    private static BobbinException unusable(Optional<String> location, @Nullable String reason, Exception cause) {
        return new BobbinException("Cannot use the pool file " + location.orElse(RESOURCE) + ": " + reason, cause);
    }

    private static InputStream open(String location, Environment environment) throws IOException {
        return location.matches("\\w+:/.*")
                ? new ByteArrayInputStream(HadoopSetup.readAll(location, environment))
                : Files.newInputStream(Path.of(location));
    }

    private static Map<String, Policy.PoolRules> parse(InputStream in)
            throws IOException, SAXException, ParserConfigurationException {
        var factory = DocumentBuilderFactory.newDefaultInstance();
        factory.setFeature(javax.xml.XMLConstants.FEATURE_SECURE_PROCESSING, true);
        var parser = factory.newDocumentBuilder();
        parser.setErrorHandler(new DefaultHandler());
        var elements = parser.parse(in).getElementsByTagName("pool");
        var pools = new HashMap<String, Policy.PoolRules>();
        for (int i = 0; i < elements.getLength(); i++) {
            var pool = (Element) elements.item(i);
            var name = pool.getAttribute("name").strip();
            if (name.isEmpty() || pools.containsKey(name)) {
                throw new IllegalArgumentException(
                        "pool " + (i + 1) + " needs a name attribute that no other pool has.");
            }
            for (var child = pool.getFirstChild(); child != null; child = child.getNextSibling()) {
                if (child instanceof Element unknown
                        && !List.of("schedulingMode", "weight", "minShare").contains(unknown.getTagName())) {
                    throw new IllegalArgumentException(
                            "pool %s has <%s>, but only schedulingMode, weight and minShare are known."
                                    .formatted(name, unknown.getTagName()));
                }
            }
            var mode = field(pool, "schedulingMode", "FIFO", "(?i)FIFO|FAIR", "FIFO or FAIR");
            var weight = field(pool, "weight", "1", "0*[1-9]\\d{0,8}", "a whole number from 1");
            var minShare = field(pool, "minShare", "0", "\\d{1,9}", "a whole number from 0");
            pools.put(
                    name,
                    new Policy.PoolRules(
                            Policy.Order.valueOf(mode.toUpperCase(Locale.ROOT)),
                            Integer.parseInt(weight),
                            Integer.parseInt(minShare)));
        }
        return pools;
    }

    private static String field(Element pool, String name, String absent, String pattern, String expected) {
        var found = pool.getElementsByTagName(name).item(0);
        var text = found == null || found.getTextContent().isBlank()
                ? absent
                : found.getTextContent().strip();
        if (!text.matches(pattern)) {
            throw new IllegalArgumentException("%s of pool %s is '%s', but it must be %s."
                    .formatted(name, pool.getAttribute("name"), text, expected));
        }
        return text;
    }
}
