package dev.bobbin.common.net;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.common.Threads;
import dev.bobbin.common.wire.ByteWriter;
import dev.bobbin.common.wire.MessageCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;

@org.junit.jupiter.params.ParameterizedClass
@ValueSource(booleans = {false, true})
class ConnectionTest {
    sealed interface Message {
        record Empty() implements Message {}

        record Full(String text, long[] numbers, Map<String, List<Integer>> nested, Role role, boolean flag)
                implements Message {}
    }

    private static final Duration PATIENT = Duration.ofSeconds(30);

    private final Secret secret;
    private final BlockingQueue<Socket> admitted = new LinkedBlockingQueue<>();

    @AutoClose
    private Listener listener;

    ConnectionTest(boolean encrypts) {
        secret = Secret.generate(encrypts);
    }

    @BeforeEach
    void listen() throws IOException {
        listener = Listener.open("127.0.0.1", 0, secret);
        listener.handle(Role.EXECUTOR, admitted::add);
    }

    @Test
    void messagesArriveWholeAndInOrder() throws Exception {
        var random = new SplittableRandom(1);
        var sent = IntStream.range(0, 500)
                .<Message>mapToObj(i -> i % 3 == 0
                        ? new Message.Empty()
                        : new Message.Full(
                                random.ints(random.nextInt(i % 50 == 1 ? 100_000 : 9), 0, i % 2 == 0 ? 256 : 65_536)
                                        .mapToObj(Character::toString)
                                        .collect(joining()),
                                random.longs(random.nextInt(i % 50 == 1 ? 20_000 : 9))
                                        .toArray(),
                                Map.of("", List.of(i, -i)),
                                Role.DRIVER,
                                i % 2 == 0))
                .toList();
        try (var caller = connect(listener.endpoint().dial(Role.EXECUTOR, PATIENT), PATIENT);
                var callee = connect(admitted.take(), PATIENT)) {
            caller.sendAll(sent);
            for (var message : sent) {
                assertThat(show(callee.receive())).isEqualTo(show(message));
            }
        }
    }

    @Test
    void aCallerWithoutTheSecretGetsANonceAndNothingElse() throws IOException {
        try (var stranger =
                new Socket(listener.endpoint().host(), listener.endpoint().port())) {
            stranger.getOutputStream().write(new byte[1 + 16 + Secret.PROOF_BYTES]);

            // Under TLS it gets an alert.
            assertThat(stranger.getInputStream().readNBytes(secret.encrypts() ? 1 : 100))
                    .hasSize(secret.encrypts() ? 1 : 16);
        }
        assertThat(admitted).isEmpty();
    }

    @Test
    void aListenerWithoutTheSecretIsNotTrusted() throws IOException {
        try (var impostor = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var answered = Threads.fork("impostor", () -> {
                var socket = impostor.accept();
                socket.getOutputStream().write(new byte[16 + Secret.PROOF_BYTES]);
                return socket;
            });

            assertThatThrownBy(() -> new Endpoint(
                                    impostor.getInetAddress().getHostAddress(), impostor.getLocalPort(), secret)
                            .dial(Role.EXECUTOR, PATIENT))
                    .hasMessageContaining(
                            secret.encrypts() ? "SSL message" : "does not know this application's secret");
            Threads.resultOf(answered).close();
        }
    }

    @Test
    void aSilentCallerDelaysNoOther() throws Exception {
        try (var _ = new Socket(listener.endpoint().host(), listener.endpoint().port());
                var _ = listener.endpoint().dial(Role.EXECUTOR, Duration.ofSeconds(10));
                var accepted = admitted.take()) {
            assertThat(accepted.getInputStream().available()).isZero();
        }
    }

    @Test
    void anIdlePeerSendsHeartbeatsAndAFrozenOneTimesOut() throws Exception {
        try (var frozen = listener.endpoint().dial(Role.EXECUTOR, PATIENT);
                var idle = connect(admitted.take(), Duration.ofMillis(100))) {
            assertThat(frozen.getInputStream().readNBytes(4)).containsOnly(-1);
            assertThatThrownBy(idle::receive).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void anotherCertificateIsNotTrustedEvenWithTheKey() {
        var other = Secret.generate(true);
        var endpoint = new Endpoint(
                listener.endpoint().host(),
                listener.endpoint().port(),
                new Secret(secret.key(), other.privateKey(), other.certificate()));

        assertThatThrownBy(() -> endpoint.dial(Role.EXECUTOR, PATIENT)).isInstanceOf(IOException.class);
        assertThat(admitted).isEmpty();
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void abortingDoesNotWaitForAPeerThatReadsNothing() throws Exception {
        try (var frozen = listener.endpoint().dial(Role.EXECUTOR, PATIENT)) {
            var sender = connect(admitted.take(), PATIENT);
            sender.send(new Message.Full("x".repeat(32 << 20), new long[0], Map.of(), Role.DRIVER, true));
            assertThat(frozen.getInputStream().read()).isNotNegative();

            sender.abort();

            assertThatThrownBy(sender::receive).isInstanceOf(IOException.class);
        }
    }

    @Test
    void aGarbledFrameIsAMessageOrAnErrorAndLeavesTheNextWhole() throws Exception {
        var random = new SplittableRandom(1);
        var sound = new ByteWriter(64);
        new MessageCodec<>(Message.class)
                .write(sound, new Message.Full("é日", new long[] {1, -1}, Map.of("a", List.of(1)), Role.DRIVER, true));
        try (var raw = listener.endpoint().dial(Role.EXECUTOR, PATIENT);
                var callee = connect(admitted.take(), PATIENT)) {
            for (int round = 0; round < 3000; round++) {
                byte[] garbled = Arrays.copyOf(sound.toByteArray(), random.nextInt(1, sound.size() + 9));
                random.ints(random.nextInt(1, 9), 0, garbled.length)
                        .forEach(at -> garbled[at] = (byte) (random.nextBoolean() ? -1 : random.nextInt()));
                raw.getOutputStream()
                        .write(ByteBuffer.allocate(8 + garbled.length + sound.size())
                                .putInt(garbled.length)
                                .put(garbled)
                                .putInt(sound.size())
                                .put(sound.toByteArray())
                                .array());

                var thrown = catchThrowable(callee::receive);

                assertThat(thrown == null || thrown instanceof IOException)
                        .as("round %d: %s", round, thrown)
                        .isTrue();
                assertThat(show(callee.receive())).startsWith("é日");
            }
        }
    }

    private static List<Object> show(Message message) {
        return message instanceof Message.Full(var text, var numbers, var nested, var role, var flag)
                ? List.of(text, Arrays.toString(numbers), nested, role, flag)
                : List.of(message);
    }

    private static Connection<Message, Message> connect(Socket socket, Duration timeout) throws IOException {
        return new Connection<>(socket, Message.class, Message.class, timeout);
    }
}
