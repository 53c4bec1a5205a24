package dev.bobbin.engine.closure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.Pair;
import dev.bobbin.function.Mapper;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ClosuresTest {
    record Person(String name, int age) {}

    private static final class Holder implements Serializable {
        final List<Object> things = new ArrayList<>(List.of(new Thread()));
    }

    private static final List<Person> PEOPLE =
            List.of(new Person("Bo", 30), new Person("al", 7), new Person("Cyd", 30), new Person("dee", 1));

    static Stream<Comparator<Person>> comparators() {
        int pivot = PEOPLE.size();
        var ranks = Map.of("Bo", 4, "al", 3, "Cyd", 1, "dee", 2);
        Function<String, Integer> rank = ranks::get;
        return Stream.of(
                Comparator.comparing(Person::name),
                Comparator.comparingInt(Person::age)
                        .reversed()
                        .thenComparing(Person::name, String.CASE_INSENSITIVE_ORDER.reversed()),
                Comparator.comparingLong(Person::age),
                Comparator.<Person>comparingInt(person -> Math.abs(person.age() - pivot)),
                Comparator.comparing(((Function<Person, String>) Person::name).andThen(rank)),
                Comparator.comparing(Person::name, Comparator.comparing(StringBuilder::new)),
                Comparator.comparing(Person::age, Comparator.comparingInt(Integer::intValue)),
                Comparator.nullsFirst(Comparator.comparing(Person::name, Comparator.comparingInt(String::length))),
                (left, right) -> right.age() - left.age());
    }

    @ParameterizedTest
    @MethodSource("comparators")
    void aComparatorNeedsNoCast(Comparator<Person> order) throws Exception {
        assertThat(PEOPLE.stream().sorted(copy(order)))
                .containsExactlyElementsOf(PEOPLE.stream().sorted(order).toList());
    }

    @Test
    void plainRecordsAndAProgramWithoutFieldsMayBeCaptured() throws Exception {
        var program = new Compact();
        var people = PEOPLE;

        assertThat(copy((Mapper<Integer, Integer>)
                                index -> program.twice(people.get(index).age()))
                        .apply(1))
                .isEqualTo(14);
    }

    static final class Compact {
        void main() {}

        int twice(int number) {
            return 2 * number;
        }
    }

    @Test
    void theCulpritIsNamedWithThePathToIt() {
        var holder = new Holder();
        Mapper<Integer, Integer> function = number -> number + holder.things.size();

        assertThatThrownBy(() -> copy(function))
                .hasMessageContainingAll("java.lang.Thread is not Serializable", "an element of java.util.ArrayList");
    }

    @Test
    void onlyAFunctionInWhichNothingCanChangeIsShared() {
        var constants = List.of(new Person("Bo", 30));
        int[] counter = {0};
        var growing = new ArrayList<String>();
        var nested = List.of(Pair.of("key", counter));

        assertThat(Closures.isDeeplyImmutable((Mapper<Integer, Object>) constants::get))
                .isTrue();
        assertThat(Closures.isDeeplyImmutable((Mapper<Integer, Object>) _ -> counter[0]++))
                .isFalse();
        assertThat(Closures.isDeeplyImmutable((Mapper<String, Object>) growing::add))
                .isFalse();
        assertThat(Closures.isDeeplyImmutable((Mapper<Integer, Object>) nested::get))
                .isFalse();
    }

    @Test
    void anExceptionKeepsItsTypeThoughAFieldCannotTravel() {
        var thrown = new Awkward();

        var copy = Closures.readException(
                Closures.writeException(thrown), getClass().getClassLoader());
        assertThat(copy).isInstanceOf(Awkward.class).hasMessage("awkward");
        assertThat(copy.getStackTrace()).isEqualTo(thrown.getStackTrace());
    }

    private static final class Awkward extends Exception {
        @SuppressWarnings("unused")
        private final Thread culprit = Thread.currentThread();

        Awkward() {
            super("awkward");
        }
    }

    @SuppressWarnings("unchecked")
    private <T> T copy(T function) throws Exception {
        var bytes = new ByteArrayOutputStream();
        Closures.write(function, bytes);
        return (T) Closures.read(bytes.toByteArray(), getClass().getClassLoader());
    }
}
