package org.fabtally.analysis.check;

import java.util.Optional;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** What to do about errors, by where they come from. */
final class Advice {
    private Advice() {}

    /** By GUID, since a name that any host can choose has no place in a command to paste. */
    static String thenMark(Scene scene, int portId) {
        return " Then run 'fabtally mark repaired " + scene.port(portId).key() + "'.";
    }

    static String orMarkDown(String selector) {
        return " If it is meant to be so, run 'fabtally mark down " + selector + "'.";
    }

    static String forErrors(Scene scene, Excess worst, boolean bothWays, Clues clues) {
        int peerId = scene.peerOf(worst.portId());
        String here = scene.label(worst.portId());
        String there = peerId == Topology.NO_PORT ? "the far end" : scene.label(peerId);
        Optional<Detail> detail = switch (worst.rule()) {
            case RECEIVED, UNROUTED -> clues.leading(Detail.Group.RECEIVE_ERRORS);
            case DISCARDS -> clues.leading(Detail.Group.DISCARDS);
            default -> Optional.empty();
        };
        return detail.map(leading -> byDetail(leading, there))
                .orElseGet(() -> byCause(worst.rule().cause(), here, there, bothWays)
                        + (worst.rule().cause() == ErrorRule.Cause.SIGNAL ? thenMark(scene, worst.portId()) : ""));
    }

    static String forMisaddressed(Scene scene, int portId) {
        int peerId = scene.peerOf(portId);
        return "These packets arrive whole, but wrongly addressed or marked. Look at the fabric manager's settings, and at the firmware and driver of "
                + (peerId == Topology.NO_PORT ? "the far end" : scene.label(peerId)) + ", before touching the cable.";
    }

    /** Null where the detail says no more than the main counter does. */
    private static @Nullable String byDetail(Detail detail, String there) {
        return switch (detail) {
            case MALFORMED_PACKET_ERRORS ->
                "Most of these packets are malformed, not damaged on the way. Look at the firmware and driver of "
                        + there + " before touching the cable.";
            case BUFFER_OVERRUN_ERRORS ->
                there
                        + " sends more than it has credits for. Reset the link, and compare the two ends' MTU and firmware.";
            case DLID_MAPPING_ERRORS ->
                "Packets from " + there + " go to a LID or multicast group that the switch has no route for. Look for a"
                        + " host that is gone, and in the subnet manager's log.";
            case VL_MAPPING_ERRORS ->
                "Packets from " + there + " use a service level that maps to no lane. Look at the QoS settings.";
            case LOOPING_ERRORS ->
                "Packets from " + there
                        + " are routed back to where they came from. Look at the subnet manager's routes.";
            case INACTIVE_DISCARDS -> "Packets were routed here while the link was not active. See 'fabtally events'.";
            case NEIGHBOR_MTU_DISCARDS ->
                "Packets are larger than the MTU of " + there + ". Make the partition's MTU fit every link.";
            case SWITCH_LIFETIME_DISCARDS, HEAD_OF_QUEUE_LIFETIME_DISCARDS ->
                "Packets timed out waiting for " + there
                        + ". The cable is sound: look for a hung or overloaded receiver" + " there or beyond.";
            default -> null;
        };
    }

    private static String byCause(ErrorRule.Cause cause, String here, String there, boolean bothWays) {
        return switch (cause) {
            case SIGNAL ->
                (bothWays
                        ? "Both directions are bad, which points to the cable. Reseat and clean both ends, and"
                                + " replace it if the errors go on."
                        : "The signal from " + there + " arrives damaged. Reseat and clean both ends; if the"
                                + " errors go on, replace the cable; if they still do, try another switch port.");
            case DEVICE ->
                "The errors arose inside the device at " + here
                        + ", not on the cable. Restart it when jobs allow, and replace it if they come back.";
            case CONFIGURATION ->
                here + " and " + there
                        + " disagree on how the link is set up. Reset the port, and look in the fabric manager's log; if it goes on, compare their firmware.";
            case STALL ->
                here + " dropped packets that it could not send, which is seldom the cable's fault. Look for a hung or"
                        + " overloaded receiver at or beyond " + there + ", and for MTUs that differ.";
            case UPSTREAM ->
                "These packets were already marked bad when they left " + there + ", so this cable is sound. Look"
                        + " further upstream, among ports that are silent or whose counters are full.";
            case ROUTING ->
                "The switch has no route for packets from " + there + ". Look in the subnet manager's log, and for a"
                        + " host that keeps sending to a LID or multicast group that is gone.";
            case PARTITION ->
                "Packets are refused for their P_Key. Compare the subnet manager's partitions with what the hosts use.";
            case MANAGEMENT ->
                "Management packets arrive faster than " + here + " takes them; user traffic is not affected. Look for"
                        + " a tool or subnet manager that keeps too many requests in flight.";
        };
    }
}
