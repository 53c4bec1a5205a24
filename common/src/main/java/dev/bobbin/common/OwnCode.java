package dev.bobbin.common;

import java.util.regex.Pattern;

/** Tells Bobbin's classes from the program's, for messages that should speak only of the latter. */
public final class OwnCode {
    private static final Pattern PACKAGES = Pattern.compile("dev\\.bobbin(\\.(hadoop|(engine|driver)(\\..+)?))?");
    private static final ClassValue<Boolean> OWN = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return PACKAGES.matcher(type.getPackageName()).matches();
        }
    };

    private OwnCode() {}

    /** Whether the class is part of the API or of its implementation. */
    public static boolean includes(Class<?> type) {
        return OWN.get(type);
    }
}
