package dev.bobbin.driver;

import static java.util.Objects.requireNonNullElse;

/** Names an operation by the line of the program that asked for it. */
final class CallSite {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private CallSite() {}

    /** Such as {@code count at WordCount.java:12}. */
    static String of(String operation) {
        return WALKER.walk(frames -> frames.filter(frame -> !isBobbins(frame.getDeclaringClass()))
                        .findFirst())
                .map(frame -> operation + " at " + requireNonNullElse(frame.getFileName(), frame.getClassName()) + ":"
                        + frame.getLineNumber())
                .orElse(operation);
    }

    private static boolean isBobbins(Class<?> type) {
        return type == CallSite.class || Dataset.class.isAssignableFrom(type);
    }
}
