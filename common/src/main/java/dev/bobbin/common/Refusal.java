package dev.bobbin.common;

import dev.bobbin.BobbinException;

/** Bobbin could not start. The message says all, so {@code bobbin submit} shows no stack with it. */
public final class Refusal extends BobbinException {
    public Refusal(BobbinException reason) {
        super(String.valueOf(reason.getMessage()), reason.getCause());
    }
}
