package org.fabtally.agent.standby;

import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.fabtally.agent.collect.election.Candidacy;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.election.Verdict;

/** Puts a verdict into words. */
record Report(Verdict verdict, LongFunction<Contact> contacts) {

    /** @param vacancy what to say while there is nobody to follow */
    GroupStatus status(int ownPriority, boolean level, long lastSweepId, String vacancy) {
        List<GroupStatus.Peer> peers = verdict.others().stream()
                .map(other -> contacts.apply(other.guid()).status(other.said()))
                .toList();
        Candidacy own = verdict.own();
        boolean isMaster = verdict.role() == Role.MASTER;
        return new GroupStatus(
                verdict.role(),
                own == null ? ownPriority : own.priority(),
                master(),
                isMaster || level ? "" : trouble(peers, vacancy),
                isMaster && verdict.doubt().isEmpty() ? laggards(lastSweepId) : verdict.doubt(),
                verdict.saTrouble(),
                peers);
    }

    /** The address of the one that this agent stands by for; empty if there is none. */
    String master() {
        return verdict.inRole(Role.MASTER).stream()
                .filter(master -> verdict.role() != Role.MASTER)
                .min(Comparator.comparing(master -> master.guid() != verdict.leader()))
                .map(master -> contacts.apply(master.guid()).url)
                .orElse("");
    }

    private String trouble(List<GroupStatus.Peer> peers, String vacancy) {
        if (verdict.role() == Role.INACTIVE) {
            return "Its settings differ from the master's, so it neither follows nor takes over. Make them the same.";
        }
        return peers.stream()
                .filter(peer -> peer.guid() == verdict.leader())
                .map(peer -> peer.trouble().isEmpty() ? "It is catching up with " + peer.url() + "." : peer.trouble())
                .findAny()
                .orElse(verdict.own() == null ? verdict.saTrouble() : vacancy);
    }

    /** The newest sweep may simply be on its way. */
    private String laggards(long lastSweepId) {
        return verdict.others().stream()
                .filter(other -> other.isStandby() && other.heldSweepId() < lastSweepId - 1)
                .map(other -> "The standby " + contacts.apply(other.guid()).url + " is behind.")
                .collect(Collectors.joining(" "));
    }
}
