package org.fabtally.agent.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.text.Spelling;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes a connection's one request. Event-loop thread only. */
final class RequestHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(RequestHandler.class);

    /** Someone at the socket may leave an answer open in a pager; a stranger on the network may not. */
    private static final Duration SOCKET_PATIENCE = Duration.ofHours(1);

    private static final Duration NETWORK_PATIENCE = Duration.ofMinutes(1);

    private final Api api;
    private final QueryPool pool;
    private final @Nullable BrowserGuard guard;
    private final Future<?> requestDeadline;
    private boolean served;

    /** @param guard absent on the data directory's socket, whose clients are trusted */
    RequestHandler(Api api, QueryPool pool, @Nullable BrowserGuard guard, Future<?> requestDeadline) {
        this.api = api;
        this.pool = pool;
        this.guard = guard;
        this.requestDeadline = requestDeadline;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) throws IOException {
        if (served) {
            return;
        }
        served = true;
        requestDeadline.cancel(false);
        HttpAnswer answer = new HttpAnswer(
                new Exchange(
                        context.channel(),
                        request.protocolVersion(),
                        guard == null ? SOCKET_PATIENCE : NETWORK_PATIENCE),
                request.headers().get(HttpHeaderNames.ACCEPT, "").contains(Frames.CONTENT_TYPE));
        Optional<String> objection = guard == null ? Optional.empty() : guard.objection(request.headers());
        if (request.decoderResult().isFailure()) {
            answer.fail(
                    HttpResponseStatus.BAD_REQUEST, "The request is not HTTP, or its address or headers are too long.");
        } else if (objection.isPresent()) {
            answer.fail(HttpResponseStatus.FORBIDDEN, objection.get());
        } else {
            try {
                route(request, answer);
            } catch (IllegalArgumentException badEscape) {
                answer.fail(
                        HttpResponseStatus.BAD_REQUEST,
                        "The request has a % that two hexadecimal digits do not follow.");
            }
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing a connection", cause);
        context.close();
    }

    private void route(FullHttpRequest request, HttpAnswer answer) throws IOException {
        QueryStringDecoder uri = decoder(request.uri(), true);
        String path = uri.path();
        if (path.equals("/healthz")) {
            health(answer);
            return;
        }
        Optional<Api.Endpoint> endpoint = path.startsWith(Frames.API_PATH)
                ? api.endpoint(path.substring(Frames.API_PATH.length()))
                : Optional.empty();
        boolean posted = request.method().equals(HttpMethod.POST);
        if (endpoint.isEmpty()) {
            answer.fail(
                    HttpResponseStatus.NOT_FOUND,
                    "The agent has nothing at " + Spelling.quote(path) + ". Try /api/v1/status.");
        } else if (endpoint.get().control() && guard != null) {
            answer.fail(
                    HttpResponseStatus.FORBIDDEN,
                    "This is not offered over the network. Run the command on the agent's host, without --server.");
        } else if (!posted && (endpoint.get().control() || !request.method().equals(HttpMethod.GET))) {
            String methods = endpoint.get().control() ? "POST" : "GET, POST";
            answer.header("allow", methods);
            answer.fail(HttpResponseStatus.METHOD_NOT_ALLOWED, "The methods here are: " + methods + ".");
        } else {
            Parameters parameters = new Parameters();
            uri.parameters().forEach(parameters::addAll);
            decoder(request.content().toString(StandardCharsets.UTF_8), false)
                    .parameters()
                    .forEach(parameters::addAll);
            pool.submit(endpoint.get().handler(), parameters, answer);
        }
    }

    /** On the loop, so that busy queries do not make the agent look dead. */
    private void health(HttpAnswer answer) throws IOException {
        Optional<String> trouble = api.trouble();
        if (trouble.isPresent()) {
            answer.fail(HttpResponseStatus.SERVICE_UNAVAILABLE, trouble.get());
        } else {
            new Text(answer.body(Text.CONTENT_TYPE)).line("ok");
            answer.finish();
        }
    }

    /** By default Netty drops parameters past a count, and splits at the semicolon that switches have in their names. */
    private static QueryStringDecoder decoder(String text, boolean hasPath) {
        return new QueryStringDecoder(text, StandardCharsets.UTF_8, hasPath, Integer.MAX_VALUE, true);
    }
}
