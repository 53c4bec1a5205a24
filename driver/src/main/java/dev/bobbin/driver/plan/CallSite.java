package dev.bobbin.driver.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bobbin.common.OwnCode;

/** Names an operation by the line of the program that asked for it. */
final class CallSite {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private CallSite() {}

    /** Such as {@code count at WordCount.java:12}. */
    static String find() {
        return WALKER.walk(frames -> {
            StackWalker.StackFrame called = null;
            for (var rest = frames.iterator(); rest.hasNext(); ) {
                var frame = rest.next();
                if (OwnCode.includes(frame.getDeclaringClass())) {
                    called = frame;
                } else if (called != null && frame.getDeclaringClass().getClassLoader() != null) {
                    return called.getMethodName() + " at "
                            + requireNonNullElse(frame.getFileName(), frame.getClassName())
                            + (frame.getLineNumber() < 0 ? "" : ":" + frame.getLineNumber());
                }
            }
            return requireNonNull(called).getMethodName();
        });
    }
}
