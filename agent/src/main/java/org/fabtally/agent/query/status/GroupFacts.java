package org.fabtally.agent.query.status;

import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.model.Guids;
import org.jspecify.annotations.Nullable;

/** The part of {@code status} about master and standbys. */
final class GroupFacts {
    private GroupFacts() {}

    /** @param line takes a heading and a text */
    static void add(GroupStatus group, Facts facts, BiConsumer<String, String> line) {
        Facts about = facts.branch("ha")
                .put("role", group.role().label())
                .put("priority", group.priority())
                .put("master", orNull(group.master()))
                .put("trouble", orNull(group.trouble()))
                .put("clears_wait", orNull(group.clearsWait()))
                .put("sa_trouble", orNull(group.saTrouble()));
        line.accept(
                "Role",
                "%s%s, priority %d"
                        .formatted(
                                group.role().label(),
                                group.master().isEmpty() ? "" : " for " + group.master(),
                                group.priority()));
        Stream.of(
                        group.trouble(),
                        group.clearsWait().isEmpty() ? group.saTrouble() : "No clears are sent: " + group.clearsWait())
                .filter(text -> !text.isEmpty())
                .distinct()
                .forEach(text -> line.accept("", text));
        Facts peers = about.branch("peers");
        for (GroupStatus.Peer peer : group.peers()) {
            Role role = peer.role();
            String differences = String.join("; ", peer.differences());
            peers.branch(Guids.format(peer.guid()))
                    .put("url", peer.url())
                    .put("role", role == null ? null : role.label())
                    .put("priority", role == null ? null : peer.priority())
                    .put("last_sweep_id", role == null ? null : peer.lastSweepId())
                    .put("settings_that_differ", orNull(differences))
                    .put("trouble", orNull(peer.trouble()));
            String state = role == null
                    ? "not seen"
                    : "%s, priority %d, at sweep %d".formatted(role.label(), peer.priority(), peer.lastSweepId());
            line.accept("Peer", "%s (%s): %s".formatted(peer.url(), Guids.format(peer.guid()), state));
            if (!differences.isEmpty()) {
                line.accept("", "Settings differ: " + differences + ".");
            }
            if (!peer.trouble().isEmpty() && !peer.trouble().equals(group.trouble())) {
                line.accept("", peer.trouble());
            }
        }
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }
}
