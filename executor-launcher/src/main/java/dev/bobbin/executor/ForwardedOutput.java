package dev.bobbin.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.common.Installation;
import dev.bobbin.common.protocol.Throttle;
import dev.bobbin.common.protocol.ToDriver.Printed;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** One of this process's two streams, sent to the driver. */
final class ForwardedOutput extends OutputStream {
    private final boolean stderr;
    private final OutputStream log;
    private final Consumer<Printed> driver;

    private ForwardedOutput(boolean stderr, PrintStream original, Consumer<Printed> driver) {
        this.stderr = stderr;
        // Outside a container the stream already leads to the driver's terminal, where it would show twice.
        this.log = Installation.isInContainer() ? original : OutputStream.nullOutputStream();
        this.driver = driver;
    }

    static void install(Consumer<Printed> driver) {
        var throttle = new Throttle(driver);
        System.setOut(new PrintStream(new ForwardedOutput(false, System.out, throttle), true, UTF_8));
        System.setErr(new PrintStream(new ForwardedOutput(true, System.err, throttle), true, UTF_8));
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        log.write(bytes, offset, length);
        driver.accept(new Printed(stderr, Arrays.copyOfRange(bytes, offset, offset + length)));
    }
}
