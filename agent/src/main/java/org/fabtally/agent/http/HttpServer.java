package org.fabtally.agent.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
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
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.api.AgentSocket;
import org.jspecify.annotations.Nullable;

/**
 * The agent's HTTP side, on event loops that are not the fabric's. The socket and the network each have their own
 * loop, query threads and connection limit, so that strangers cannot lock out the administrator.
 */
public final class HttpServer implements AutoCloseable {
    private static final int LONGEST_URL_BYTES = 16 * 1024;
    /** A browser sends the cookies of every service on the host, and a proxy that signs users in adds large ones. */
    private static final int MOST_HEADER_BYTES = 64 * 1024;

    private static final int LARGEST_FORM_BYTES = 256 * 1024;

    private final Api api;
    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(2, new DefaultThreadFactory("http", true), EpollIoHandler.newFactory());
    private final List<Listener> listeners = new ArrayList<>();
    private final Mounts mounts = new Mounts();
    private volatile Security security = Security.NONE;
    private volatile @Nullable InetSocketAddress ownAddress;
    private @Nullable AgentSocket socket;

    private record Listener(Channel channel, ChannelGroup connections, Door door) {}

    public HttpServer(Api api) {
        this.api = api;
        mounts.add(BuiltIns.health(api));
        mounts.add(BuiltIns.access(() -> security));
    }

    /** Serves it on the socket and on the network. Any thread, at any time. */
    public void mount(Mount mount) {
        mounts.add(mount);
    }

    public List<Mount> mounts() {
        return mounts.all();
    }

    /** For requests on the network from now on. Any thread. */
    public void secure(Security rules) {
        security = rules;
    }

    public Security security() {
        return security;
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

    /** Serves requests that have a token, or are for an IP address, localhost or one of the names. Returns the port. */
    public int serveNetwork(String host, int port, Collection<String> names) throws IOException {
        Channel channel = listen(
                EpollServerSocketChannel.class,
                new InetSocketAddress(InetAddress.getByName(host), port),
                new BrowserGuard(names));
        InetSocketAddress bound = (InetSocketAddress) channel.localAddress();
        ownAddress = bound.getAddress().isAnyLocalAddress()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), bound.getPort())
                : bound;
        return bound.getPort();
    }

    /** Where this host reaches it on the network, if it speaks plain HTTP there. Any thread. */
    public Optional<InetSocketAddress> addressWithoutTls() {
        return Optional.ofNullable(ownAddress).filter(address -> security.tls() == null);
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
                listener.door.stop();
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
        Door door = new Door(guard, () -> security);
        Crowd crowd = new Crowd(guard == null ? Crowd.MOST_ON_SOCKET : Crowd.mostOnNetwork());
        EventLoop own = loop.next();
        ChannelGroup connections = new DefaultChannelGroup(own, true);
        ChannelFuture bound = new ServerBootstrap()
                .group(own)
                .channel(type)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        crowd.admit(channel).ifPresent(member -> {
                            connections.add(channel);
                            accept(channel, door, member);
                        });
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            String reason = String.valueOf(bound.cause().getMessage());
            throw new IOException(reason.substring(reason.lastIndexOf(':') + 1).strip(), bound.cause());
        }
        listeners.add(new Listener(bound.channel(), connections, door));
        return bound.channel();
    }

    private void accept(Channel channel, Door door, Crowd.Member member) {
        SslContext tls = door.security().tls();
        if (tls != null) {
            // A request in the clear is let through only to be told what is wrong with it.
            channel.pipeline().addLast(new OptionalSslHandler(tls));
        }
        channel.pipeline()
                .addLast(
                        member,
                        new HttpServerCodec(new HttpDecoderConfig()
                                .setMaxInitialLineLength(LONGEST_URL_BYTES)
                                .setMaxHeaderSize(MOST_HEADER_BYTES)),
                        new TooLarge(LARGEST_FORM_BYTES),
                        new HttpObjectAggregator(LARGEST_FORM_BYTES),
                        new RequestHandler(api, mounts, door, member));
    }
}
