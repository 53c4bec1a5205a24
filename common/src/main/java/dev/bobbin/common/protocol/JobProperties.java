package dev.bobbin.common.protocol;

/** The local properties of a job that Bobbin itself reads. */
public final class JobProperties {
    public static final String GROUP = "bobbin.jobGroup.id";
    public static final String DESCRIPTION = "bobbin.job.description";
    public static final String TAGS = "bobbin.job.tags";
    public static final String POOL = "bobbin.scheduler.pool";
    public static final String INTERRUPT = "bobbin.job.interruptOnCancel";
    public static final String CALL_SITE = "bobbin.callSite";
    public static final String LOG_LEVEL = "bobbin.log.level";

    private JobProperties() {}

    /** These too may be spelled with {@code spark.}. */
    public static String canonical(String key) {
        return key.startsWith("spark.") ? "bobbin." + key.substring("spark.".length()) : key;
    }
}
