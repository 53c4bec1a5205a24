package dev.bobbin.pipelines;

import dev.bobbin.Bobbin;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Dseeds=N} runs more seeds. */
class PipelinesTest {
    @ParameterizedTest
    @CsvSource({"0.6,0", "0.000001,1000000"})
    void randomPipelinesAgreeWithStreams(String memoryFraction, long firstSeed) {
        try (var bobbin = Bobbin.start(Map.of("bobbin.master", "local[2]", "bobbin.memory.fraction", memoryFraction))) {
            LongStream.range(0, Long.getLong("seeds", 300))
                    .forEach(seed -> RandomPipeline.check(bobbin, firstSeed + seed));
        }
    }
}
