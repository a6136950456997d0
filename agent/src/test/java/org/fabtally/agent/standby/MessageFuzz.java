package org.fabtally.agent.standby;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.collect.election.Candidacy;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.transport.mad.ServiceRecord;

/** What one agent of a group says to another is refused, or is a message that can be passed on unchanged. */
public final class MessageFuzz implements FuzzTarget {
    @Override
    public void accept(byte[] input) throws IOException {
        Message message;
        try {
            message = Message.readFrom(new ByteArrayInputStream(input));
        } catch (IOException refused) {
            return;
        }
        Message again = Message.readFrom(new ByteArrayInputStream(bytesOf(message)));
        assertThat(again.from()).isEqualTo(message.from());
        assertThat(again.settings()).isEqualTo(message.settings());
        assertThat(again.load()).isEqualTo(message.load());
    }

    private static byte[] bytesOf(Message message) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        message.writeTo(out);
        return out.toByteArray();
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        byte[] data = new byte[ServiceRecord.DATA_BYTES];
        data[0] = Candidacy.PROTOCOL;
        return List.of(bytesOf(new Message(Candidacy.of(7, data), Map.of("interval", "1s"), new byte[] {1, 2, 3})));
    }

    @Override
    public int shortRuns() {
        return 2000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.standby", "org.fabtally.agent.collect.election");
    }
}
