package dev.bobbin.driver.backend;

import dev.bobbin.common.protocol.ToDriver;
import dev.bobbin.scheduler.Event.Fault;

/** What a backend reports, from any thread. */
public interface BackendEvents {
    /** An executor's first message is {@link ToDriver.Hello}, which offers its cores. */
    void received(int executor, ToDriver message);

    void disconnected(int executor);

    void ended(int executor, Fault fault, String reason);

    /** No job can run any more. */
    void failed(String reason);
}
