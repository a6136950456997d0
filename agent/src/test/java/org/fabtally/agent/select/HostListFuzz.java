package org.fabtally.agent.select;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.text.UsageException;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;

/** A list is refused, or gives just the hosts that a plain recursive expansion gives, within the limits. */
public final class HostListFuzz implements FuzzTarget {
    @Override
    public void accept(byte[] input) {
        String list = new Input(input).text();
        List<String> hosts;
        try {
            hosts = HostList.hosts(list);
        } catch (UsageException e) {
            assertThat(e.getMessage().chars()).noneMatch(Character::isISOControl);
            return;
        }
        assertThat(hosts.size()).isLessThanOrEqualTo(HostList.MOST_HOSTS);
        assertThat(hosts.stream().mapToInt(String::length).max().orElse(0)).isLessThanOrEqualTo(255);
        if (hosts.size() <= 100) {
            List<String> expected = new ArrayList<>();
            HostList.items(list).forEach(item -> expand("", item, expected));
            assertThat(hosts).isEqualTo(expected);
        }
    }

    private static void expand(String head, String rest, List<String> hosts) {
        int open = rest.indexOf('[');
        if (open < 0) {
            hosts.add(head + rest);
            return;
        }
        int close = rest.indexOf(']', open);
        for (String range : rest.substring(open + 1, close).replace(" ", "").split(",", -1)) {
            String[] ends = range.split("-", -1);
            for (long number = Long.parseLong(ends[0]); number <= Long.parseLong(ends[ends.length - 1]); number++) {
                String digits = String.format("%0" + ends[0].length() + "d", number);
                expand(head + rest.substring(0, open) + digits, rest.substring(close + 1), hosts);
            }
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds(
                "cn[001-004,010],rack[1-2]gpu[1-8]",
                "a, b ,c[ 9 - 11 ]-ib",
                "node[0-99999999999]",
                "a[1-999]b[1-999]c[1-999]",
                "a[1,000000000000000001]");
    }

    @Override
    public int shortRuns() {
        return 600;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.select");
    }

    /** The most hosts, each with the longest name in two-byte characters. */
    @Override
    public long allocationBytesMax() {
        return 96 << 20;
    }
}
