package org.fabtally.agent.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.text.Spelling;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes a connection's one request. Event-loop thread only. */
final class RequestHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(RequestHandler.class);
    private static final List<String> ANY_METHOD = List.of("GET", "HEAD", "POST");
    private static final Pattern ACCEPTS_GZIP = Pattern.compile("(?i)\\bgzip\\b(?! *; *q=0(\\.0*)? *(,|$))");

    private final Api api;
    private final Mounts mounts;
    private final Door door;
    private final Crowd.Member member;

    RequestHandler(Api api, Mounts mounts, Door door, Crowd.Member member) {
        this.api = api;
        this.mounts = mounts;
        this.door = door;
        this.member = member;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (!member.asks()) {
            return;
        }
        HttpAnswer answer = new HttpAnswer(
                new Exchange(context.channel(), request.protocolVersion(), door.patience()),
                request.headers().get(HttpHeaderNames.ACCEPT, "").contains(Frames.CONTENT_TYPE));
        try {
            if (request.decoderResult().isFailure()) {
                throw new Refusal(400, "The request is not HTTP, or its address or headers are too long.");
            }
            if (door.security().tls() != null && context.pipeline().get(SslHandler.class) == null) {
                throw new Refusal(400, "This agent speaks TLS. Start its address with https://.");
            }
            route(request, answer, context.executor());
        } catch (RuntimeException e) {
            answer.fail(e);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing a connection", cause);
        context.close();
    }

    private void route(FullHttpRequest request, HttpAnswer answer, Executor loop) {
        HttpHeaders headers = request.headers();
        Access granted = door.admit(headers);
        String path = Forms.path(request);
        Optional<Api.Endpoint> endpoint = path.startsWith(Frames.API_PATH)
                ? api.endpoint(path.substring(Frames.API_PATH.length()))
                : Optional.empty();
        if (endpoint.isPresent()) {
            boolean control = endpoint.get().control();
            door.require(control ? Access.CONTROL : Access.READ, granted, headers);
            requireMethod(request, control ? List.of("POST") : ANY_METHOD, answer);
            Parameters parameters = Forms.parameters(request, door.isNetwork());
            door.queries().submit(() -> endpoint.get().handler().answer(parameters, answer), answer);
            return;
        }
        Mount mount = mounts.serving(path)
                .orElseThrow(() ->
                        new Refusal(404, "The agent has nothing at " + Spelling.quote(path) + ". Try /api/v1/status."));
        door.require(mount.access(), granted, headers);
        requireMethod(request, mount.isAction() ? List.of("POST") : ANY_METHOD, answer);
        Parameters parameters = Forms.parameters(request, door.isNetwork());
        mount.parameters().ifPresent(known -> parameters.requireOnly(known, path));
        serve(mount, new Call(path, parameters, headers, granted), answer, loop);
    }

    private void serve(Mount mount, Call call, HttpAnswer answer, Executor loop) {
        if (mount.work() instanceof Mount.OnLoop onLoop) {
            var unused = onLoop.prompt()
                    .serve(call)
                    .thenAcceptAsync(answer::finishWith, loop)
                    .exceptionallyAsync(
                            fault -> {
                                answer.fail(fault);
                                return null;
                            },
                            loop);
        } else if (mount.work() instanceof Mount.Threaded threaded) {
            if (mount.compresses()) {
                answer.offerGzip(ACCEPTS_GZIP
                        .matcher(call.header("accept-encoding").orElse(""))
                        .find());
            }
            if (mount.mostStreams() > 0) {
                answer.sendOnFlush();
            }
            door.poolOf(mount).submit(() -> threaded.handler().serve(call, answer), answer);
        }
    }

    private static void requireMethod(FullHttpRequest request, List<String> methods, HttpAnswer answer) {
        if (!methods.contains(request.method().name())) {
            answer.header("allow", String.join(", ", methods));
            throw new Refusal(405, "The methods here are: " + String.join(", ", methods) + ".");
        }
    }
}
