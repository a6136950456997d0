package org.fabtally.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TriedSourceTest {
    private final List<String> calls = new CopyOnWriteArrayList<>();

    @Test
    void theFirstOpenGetsTheChannelThatWasTried() {
        try (ChannelSource tried = TriedSource.of(source(null))) {
            tried.open();
            assertThat(calls).containsExactly("open");
            tried.open();
        }
        assertThat(calls).containsExactly("open", "open", "close");
    }

    @Test
    void aChannelThatNobodyTookIsClosed() {
        TriedSource.of(source(null)).close();
        assertThat(calls).containsExactly("open", "channel close", "close");
    }

    @Test
    void aLastingFaultIsThrownAtOnce() {
        var fault = new FabtallyException("no adapter");
        assertThatThrownBy(() -> TriedSource.of(source(fault))).isSameAs(fault);
        assertThat(calls).containsExactly("open", "close");
    }

    @Test
    void aFaultThatMayMendIsLeftToTheLoop() {
        var fault = new ChannelLostException("no link");
        try (ChannelSource tried = TriedSource.of(source(fault))) {
            assertThatThrownBy(tried::open).isSameAs(fault);
        }
        assertThat(calls).containsExactly("open", "close");
    }

    private ChannelSource source(@Nullable RuntimeException fault) {
        return new ChannelSource() {
            @Override
            public OpenChannel open() {
                calls.add("open");
                if (fault != null) {
                    throw fault;
                }
                return (OpenChannel) Proxy.newProxyInstance(
                        OpenChannel.class.getClassLoader(),
                        new Class<?>[] {OpenChannel.class},
                        (channel, method, arguments) -> calls.add("channel " + method.getName()));
            }

            @Override
            public String description() {
                return "a test";
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };
    }
}
