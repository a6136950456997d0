package org.fabtally.bench.soak;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLong;

/** Takes alerts and remote write on this host. While it is out of order, it refuses and hangs up in turn. */
final class Receivers implements AutoCloseable {
    final AtomicLong alerts = new AtomicLong();
    final AtomicLong writes = new AtomicLong();
    final AtomicLong refusals = new AtomicLong();
    private final HttpServer server;
    private volatile boolean outOfOrder;

    Receivers() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/alerts", exchange -> take(exchange, alerts));
        server.createContext("/write", exchange -> take(exchange, writes));
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    void setOutOfOrder(boolean broken) {
        outOfOrder = broken;
    }

    private void take(HttpExchange exchange, AtomicLong taken) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            if (!outOfOrder) {
                taken.incrementAndGet();
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NO_CONTENT, -1);
            } else if (refusals.incrementAndGet() % 2 == 0) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_UNAVAILABLE, -1);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
