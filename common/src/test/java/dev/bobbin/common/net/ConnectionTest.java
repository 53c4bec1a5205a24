package dev.bobbin.common.net;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.common.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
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

class ConnectionTest {
    sealed interface Message {
        record Empty() implements Message {}

        record Full(String text, long[] numbers, Map<String, List<Integer>> nested, Role role, boolean flag)
                implements Message {}
    }

    private static final Duration PATIENT = Duration.ofSeconds(30);

    private final Secret secret = Secret.generate();
    private final BlockingQueue<Socket> admitted = new LinkedBlockingQueue<>();

    @AutoClose
    private Listener listener;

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

            assertThat(stranger.getInputStream().readAllBytes()).hasSize(16);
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
                    .hasMessageContaining("does not know this application's secret");
            Threads.resultOf(answered).close();
        }
    }

    @Test
    void aSilentCallerDelaysNoOther() throws Exception {
        try (var _ = new Socket(listener.endpoint().host(), listener.endpoint().port());
                var _ = listener.endpoint().dial(Role.EXECUTOR, Duration.ofSeconds(10));
                var accepted = admitted.take()) {
            assertThat(accepted.isConnected()).isTrue();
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

    private static List<Object> show(Message message) {
        return message instanceof Message.Full(var text, var numbers, var nested, var role, var flag)
                ? List.of(text, Arrays.toString(numbers), nested, role, flag)
                : List.of(message);
    }

    private static Connection<Message, Message> connect(Socket socket, Duration timeout) throws IOException {
        return new Connection<>(socket, Message.class, Message.class, timeout);
    }
}
