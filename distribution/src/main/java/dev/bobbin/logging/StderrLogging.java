package dev.bobbin.logging;

import dev.bobbin.common.Logging;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMDCAdapter;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** Logs to stderr, at a level that can change while the program runs. */
public final class StderrLogging implements SLF4JServiceProvider {
    private final Map<String, Logger> loggers = new ConcurrentHashMap<>();
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter context = new BasicMDCAdapter();

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> loggers.computeIfAbsent(name, StderrLogger::new);
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}

    private static final class StderrLogger extends LegacyAbstractLogger {
        private final boolean hadoop;

        StderrLogger(String name) {
            this.name = name;
            this.hadoop = Stream.of("hadoop", "parquet", "orc")
                    .anyMatch(project -> name.startsWith("org.apache." + project + "."));
        }

        @Override
        public boolean isTraceEnabled() {
            return shows(Logging.Level.TRACE);
        }

        @Override
        public boolean isDebugEnabled() {
            return shows(Logging.Level.DEBUG);
        }

        @Override
        public boolean isInfoEnabled() {
            return shows(Logging.Level.INFO);
        }

        @Override
        public boolean isWarnEnabled() {
            return shows(Logging.Level.WARN);
        }

        @Override
        public boolean isErrorEnabled() {
            return shows(Logging.Level.ERROR);
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable thrown) {
            var text = new StringWriter();
            var out = new PrintWriter(text);
            out.println("[" + Thread.currentThread().getName() + "] " + level + " " + name + " - "
                    + MessageFormatter.basicArrayFormat(pattern, arguments));
            if (thrown != null) {
                thrown.printStackTrace(out);
            }
            System.err.print(text);
        }

        private boolean shows(Logging.Level level) {
            return level.compareTo(Logging.levelOf(hadoop)) >= 0;
        }
    }
}
