package dev.bobbin.yarn.master;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LogEnvelopeTest {
    @Test
    void exactlyTheNewPartOfALogIsPassedOnHoweverItArrives() throws IOException {
        var random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            var log = "LogContents:\nEnd of LogType:stdout\n".repeat(3).substring(random.nextInt(100));
            int from = random.nextInt(log.length() + 1);
            var wrapped = "Container: c\nLogLength:%d\nLogContents:\n%s\nEnd of LogType:stdout\n"
                    .formatted(log.length(), log)
                    .getBytes(UTF_8);
            var out = new ByteArrayOutputStream();
            var envelope = new LogEnvelope(from, LogEnvelope.WHOLE, out);

            for (int next = 0, step; next < wrapped.length; next += step) {
                step = 1 + random.nextInt(Math.min(30, wrapped.length - next));
                envelope.write(wrapped, next, step);
            }

            assertThat(out.toString(UTF_8)).isEqualTo(log.substring(from));
            assertThat(envelope.reached()).isEqualTo(log.length());
        }
    }
}
