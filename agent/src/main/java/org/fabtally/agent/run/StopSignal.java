package org.fabtally.agent.run;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Turns SIGTERM, SIGINT and SIGHUP into a request to stop. A shutdown hook would not do: it would race the hooks of
 * the journal's library, and leave an exit status that service managers take for a failure.
 */
public final class StopSignal {
    private StopSignal() {}

    /** By reflection, because the compiler warns of {@code sun.misc.Signal} in a way that cannot be switched off. */
    public static void completes(CompletableFuture<Object> received) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle complete = MethodHandles.publicLookup()
                    .bind(received, "complete", MethodType.methodType(boolean.class, Object.class));
            Object handler = MethodHandleProxies.asInterfaceInstance(handlerType, complete);
            for (String name : List.of("TERM", "INT", "HUP")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JVM does not let a program handle signals", e);
        }
    }
}
