package org.fabtally.agent.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.api.AgentSocket;
import org.jspecify.annotations.Nullable;

/**
 * The agent's HTTP side, on one event loop that is not the fabric's. The socket and the network each have their own
 * query threads and connection limit, so that strangers cannot lock out the administrator.
 */
public final class HttpServer implements AutoCloseable {
    private static final int LONGEST_URL_BYTES = 16 * 1024;
    private static final int LARGEST_FORM_BYTES = 256 * 1024;
    private static final int MOST_CONNECTIONS = 256;
    private static final Duration TIME_FOR_REQUEST = Duration.ofSeconds(30);

    private final Api api;
    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("http", true), EpollIoHandler.newFactory());
    private final List<Listener> listeners = new ArrayList<>();
    private @Nullable AgentSocket socket;

    private record Listener(Channel channel, ChannelGroup connections, QueryPool pool) {}

    public HttpServer(Api api) {
        this.api = api;
    }

    /** The caller holds the directory's lock, so a socket that is already there is a dead agent's. */
    public void serveSocketIn(Path directory) throws IOException {
        Path file = directory.resolve(AgentSocket.FILE_NAME);
        Files.deleteIfExists(file);
        socket = AgentSocket.in(directory);
        listen(
                EpollServerDomainSocketChannel.class,
                new DomainSocketAddress(socket.address().toString()),
                null);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
    }

    /** Serves what only reads, to requests for an IP address, localhost or one of the names. Returns the port. */
    public int serveNetwork(String host, int port, Collection<String> names) throws IOException {
        Channel channel = listen(
                EpollServerSocketChannel.class,
                new InetSocketAddress(InetAddress.getByName(host), port),
                new BrowserGuard(names));
        return ((InetSocketAddress) channel.localAddress()).getPort();
    }

    /** Returns once no query runs any more. Closing the socket's listener removes its file. */
    @Override
    public void close() {
        try {
            for (Listener listener : listeners) {
                listener.channel.close().awaitUninterruptibly();
                listener.connections.close().awaitUninterruptibly();
            }
            for (Listener listener : listeners) {
                listener.pool.stop();
            }
            loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
            if (socket != null) {
                socket.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Channel listen(Class<? extends ServerChannel> type, SocketAddress address, @Nullable BrowserGuard guard)
            throws IOException {
        QueryPool pool = new QueryPool(guard == null ? "query" : "network-query");
        ChannelGroup connections = new DefaultChannelGroup(loop.next(), true);
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(type)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, connections, pool, guard);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            String reason = String.valueOf(bound.cause().getMessage());
            throw new IOException(reason.substring(reason.lastIndexOf(':') + 1).strip(), bound.cause());
        }
        listeners.add(new Listener(bound.channel(), connections, pool));
        return bound.channel();
    }

    private void accept(Channel channel, ChannelGroup connections, QueryPool pool, @Nullable BrowserGuard guard) {
        if (connections.size() >= MOST_CONNECTIONS) {
            var unused = channel.close();
            return;
        }
        connections.add(channel);
        channel.pipeline()
                .addLast(
                        new HttpServerCodec(new HttpDecoderConfig().setMaxInitialLineLength(LONGEST_URL_BYTES)),
                        new HttpObjectAggregator(LARGEST_FORM_BYTES),
                        new RequestHandler(api, pool, guard, Deadlines.close(channel, TIME_FOR_REQUEST)));
    }
}
