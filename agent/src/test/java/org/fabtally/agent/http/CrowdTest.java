package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeakedBuffers.class)
class CrowdTest {
    private final Crowd crowd = new Crowd(3);

    @Test
    void theLongestSilentMakesWayAndThoseWhoHaveAskedNever() {
        EmbeddedChannel asked = asking();
        EmbeddedChannel first = join();
        EmbeddedChannel second = join();

        asking();
        assertThat(first.isOpen()).isFalse();
        assertThat(second.isOpen()).isTrue();
        asking();
        assertThat(join().isOpen()).isFalse();
        assertThat(asked.isOpen()).isTrue();
    }

    @Test
    void aRequestHasThirtySecondsToArrive() {
        EmbeddedChannel asked = asking();
        EmbeddedChannel silent = join();

        for (EmbeddedChannel channel : new EmbeddedChannel[] {asked, silent}) {
            channel.advanceTimeBy(31, TimeUnit.SECONDS);
            channel.runPendingTasks();
        }
        assertThat(asked.isOpen()).isTrue();
        assertThat(silent.isOpen()).isFalse();
    }

    @Test
    void largeRequestsShareABudgetThatSmallOnesDoNotNeed() {
        EmbeddedChannel holder = sending(32 << 20);

        assertThat(sending(5000).isOpen()).isFalse();
        assertThat(sending(500).isOpen()).isTrue();
        assertThat(holder.close().isSuccess()).isTrue();
        assertThat(sending(5000).isOpen()).isTrue();
    }

    private EmbeddedChannel join() {
        EmbeddedChannel channel = new EmbeddedChannel();
        crowd.admit(channel).ifPresent(member -> channel.pipeline().addLast(member));
        return channel;
    }

    private EmbeddedChannel asking() {
        EmbeddedChannel channel = join();
        channel.pipeline().get(Crowd.Member.class).asks();
        return channel;
    }

    private EmbeddedChannel sending(int bytes) {
        EmbeddedChannel channel = join();
        channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(new byte[bytes]));
        return channel;
    }
}
