package org.fabtally.agent.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.api.ClientGoneException;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.priority.Courtesy;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The few threads that queries run on. They are never interrupted, because that would close the store's files. */
final class QueryPool {
    static final int THREADS = 4;
    static final int MOST_WAITING = 64;

    private static final Logger LOG = LoggerFactory.getLogger(QueryPool.class);

    private final ThreadPoolExecutor threads;

    QueryPool(String name) {
        ThreadFactory named = new DefaultThreadFactory(name, true);
        threads = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(MOST_WAITING),
                work -> named.newThread(() -> {
                    Courtesy.QUERY.adopt();
                    work.run();
                }));
        threads.allowCoreThreadTimeOut(true);
    }

    void submit(Api.Handler handler, Parameters parameters, HttpAnswer answer) {
        try {
            threads.execute(() -> run(handler, parameters, answer));
        } catch (RejectedExecutionException full) {
            answer.header("retry-after", "1");
            answer.fail(
                    HttpResponseStatus.SERVICE_UNAVAILABLE,
                    "The agent is busy: %d queries are running and %d are waiting. Ask again in a moment."
                            .formatted(THREADS, MOST_WAITING));
        }
    }

    /** Their connections are closed by now, so each query ends at its next write. */
    void stop() throws InterruptedException {
        threads.shutdown();
        while (!threads.awaitTermination(10, TimeUnit.SECONDS)) {
            LOG.info("Waiting for {} queries to end", threads.getActiveCount());
        }
    }

    private static void run(Api.Handler handler, Parameters parameters, HttpAnswer answer) {
        try {
            answer.requireClient();
            handler.answer(parameters, answer);
            answer.finish();
        } catch (ClientGoneException e) {
            LOG.debug("A client left before its answer was complete");
        } catch (UsageException e) {
            answer.fail(HttpResponseStatus.BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (FabtallyException e) {
            answer.fail(HttpResponseStatus.UNPROCESSABLE_ENTITY, String.valueOf(e.getMessage()));
        } catch (IOException | RuntimeException | Error e) {
            LOG.error("A query failed", e);
            answer.fail(
                    HttpResponseStatus.INTERNAL_SERVER_ERROR,
                    "The query failed inside the agent, whose log has the details: " + e);
        }
    }
}
