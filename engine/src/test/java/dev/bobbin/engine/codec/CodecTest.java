package dev.bobbin.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CodecTest {

    record CaseBlind(String text) {
        @Override
        public final boolean equals(Object other) {
            return other instanceof CaseBlind that && text.equalsIgnoreCase(that.text);
        }

        @Override
        public int hashCode() {
            return text.toLowerCase(Locale.ROOT).hashCode();
        }
    }

    static final class Hooked implements Serializable {
        transient String restored;

        @Serial
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            restored = "by the hook";
        }
    }

    private final Codecs codecs = new Codecs(getClass().getClassLoader());

    @Test
    void anyMixOfValuesComesBackTheSameAndHashesTheSame() {
        var values = LongStream.range(0, 5000).mapToObj(Values::of).toList();
        var copies = copy(values);

        for (int seed = 0; seed < values.size(); seed++) {
            assertThat(Values.show(copies.get(seed))).as("seed %d", seed).isEqualTo(Values.show(values.get(seed)));
            assertThat(Contents.hash(copies.get(seed))).as("seed %d", seed).isEqualTo(Contents.hash(values.get(seed)));
        }
    }

    @Test
    void keysAreEqualExactlyWhenTheirContentsAre() {
        var shown =
                LongStream.range(0, 700).mapToObj(Values::of).map(Values::show).toList();
        var others = LongStream.range(0, 700).mapToObj(Values::of).toList();
        for (int left = 0; left < shown.size(); left++) {
            var key = Values.of(left);
            for (int right = 0; right < shown.size(); right++) {
                boolean same = shown.get(left).equals(shown.get(right));
                if (Contents.equal(key, others.get(right)) != same
                        || (same && Contents.hash(key) != Contents.hash(others.get(right)))) {
                    throw new AssertionError(shown.get(left) + " against " + shown.get(right));
                }
            }
        }
    }

    @Test
    void aRecordWithItsOwnEqualsKeepsIt() {
        assertThat(Contents.equal(List.of(new CaseBlind("a")), List.of(new CaseBlind("A"))))
                .isTrue();
        assertThat(Contents.hash(new CaseBlind("a"))).isEqualTo(Contents.hash(new CaseBlind("A")));
    }

    @Test
    void skippingAValueEndsWhereReadingItWould() {
        var chunk = codecs.chunk(
                codecs.pack(LongStream.range(0, 5000).mapToObj(Values::of).toList()));
        for (ValueReader skipping = chunk.reader(), reading = chunk.reader(); reading.hasNext(); ) {
            skipping.skip();
            Object value = reading.next();
            assertThat(skipping.position()).as(Values.show(value)).isEqualTo(reading.position());
        }
    }

    @Test
    void aPrefixNeverContradictsItsOrder() {
        List<List<?>> kinds = List.of(
                Arrays.asList(
                        null,
                        "",
                        "\0",
                        "a",
                        "a\0",
                        "abcdefgh",
                        "abcdefghi",
                        "\u00fe",
                        "\u00ffz",
                        "\u0100a",
                        "\ud800",
                        "\uffff"),
                Arrays.asList(null, Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE),
                Arrays.asList(
                        null,
                        Double.NEGATIVE_INFINITY,
                        -1.0,
                        -0.0,
                        0.0,
                        Double.MIN_VALUE,
                        Double.POSITIVE_INFINITY,
                        Double.NaN));
        for (var ascending : kinds) {
            assertThat(ascending.stream().map(Ordering.natural(true)::prefix).toList())
                    .isSorted();
            assertThat(ascending.reversed().stream()
                            .map(Ordering.natural(false)::prefix)
                            .toList())
                    .isSorted();
        }
    }

    @Test
    void aCycleSurvives() {

        var holder = new ArrayList<Object>();
        holder.add("loop");
        holder.add(holder);

        var copy = copy(List.of(holder)).getFirst();
        assertThat(copy.getLast()).isSameAs(copy);
    }

    @Test
    void serializationHooksAreHonoured() {
        assertThat(copy(List.of(new Hooked())).getFirst().restored).isEqualTo("by the hook");
    }

    private <T> List<T> copy(List<T> values) {
        var copies = new ArrayList<T>();
        codecs.<T>unpack(codecs.pack(values), copies::add);
        return copies;
    }
}
