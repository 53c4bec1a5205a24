package dev.bobbin.benchmarks.hazelcast;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.client.config.ClientConfig;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import dev.bobbin.benchmarks.workload.Workloads;
import java.io.IOException;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Two members of one thread, each in a process, and a client. All are on loopback, with discovery and phone-home off. */
public final class HazelcastCalls {
    private static final String SERVICE = "calls";

    private record Square(int number) implements Callable<Long>, Serializable {
        @Override
        public Long call() {
            return Workloads.square(number);
        }
    }

    private HazelcastCalls() {}

    public static void main(String[] args) throws Exception {
        System.setProperty("hazelcast.logging.type", "none");
        System.setProperty("hazelcast.phone.home.enabled", "false");
        if (args[0].equals("member")) {
            serve(Integer.parseInt(args[1]), List.of(args).subList(2, args.length));
            return;
        }
        var ports = List.of(freePort(), freePort());
        var addresses = ports.stream().map(port -> "127.0.0.1:" + port).toList();
        var members = new ArrayList<Process>();
        try {
            for (int port : ports) {
                var builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx2g",
                        "-XX:+UseParallelGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HazelcastCalls.class.getName(),
                        "member",
                        Integer.toString(port));
                builder.command().addAll(addresses);
                members.add(
                        builder.redirectError(ProcessBuilder.Redirect.INHERIT).start());
                members.getLast().getInputStream().read();
            }
            Workloads.report(measure(addresses, Integer.parseInt(args[1])), Path.of(args[2]));
        } finally {
            HazelcastClient.shutdownAll();
            members.forEach(Process::destroyForcibly);
        }
    }

    private static String measure(List<String> addresses, int tasks) throws Exception {
        var config = new ClientConfig();
        config.getNetworkConfig()
                .setAddresses(addresses)
                .getAutoDetectionConfig()
                .setEnabled(false);
        var client = HazelcastClient.newHazelcastClient(config);
        var service = client.getExecutorService(SERVICE);
        var members = List.copyOf(client.getCluster().getMembers());
        if (members.size() != 2) {
            throw new IllegalStateException("The members did not find each other");
        }
        return Workloads.calls(tasks, number -> service.submitToMember(new Square(number), members.get(number % 2)));
    }

    private static void serve(int port, List<String> addresses) throws IOException {
        var config = new Config().setProperty("hazelcast.socket.bind.any", "false");
        config.getExecutorConfig(SERVICE).setPoolSize(1);
        var network = config.getNetworkConfig().setPort(port).setPortAutoIncrement(false);
        network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
        network.getJoin().getAutoDetectionConfig().setEnabled(false);
        network.getJoin().getMulticastConfig().setEnabled(false);
        network.getJoin().getTcpIpConfig().setEnabled(true).setMembers(addresses);
        Hazelcast.newHazelcastInstance(config);
        System.out.println();
        // It ends with its parent.
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
