package org.fabtally.agent.collect.plan;

import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.collections.MutableInteger;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Question;
import org.fabtally.agent.collect.request.Request;
import org.fabtally.agent.collect.request.SaQuery;
import org.fabtally.model.Event;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver.Failure;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt;
import org.fabtally.transport.mad.PerfMgt.Attribute;
import org.fabtally.transport.mad.RedirectInfo;
import org.fabtally.transport.mad.SubnetAdmin;
import org.jspecify.annotations.Nullable;

/**
 * One performance request about one port. A Get sits out Busy replies and follows redirections; a Set is sent once,
 * whatever comes of it. Timeouts are left to the subclass.
 */
public abstract class PerfCall extends Request {
    private static final int REDIRECTIONS_MAX = 4;
    private static final int PKEY_BASE = 0x7FFF;
    private static final int PKEY_FULL = 0x8000;

    public final Fabric fabric;
    public Target target;
    public int portId;
    private int number;
    private Attribute attribute = Attribute.CLASS_PORT_INFO;
    private long clearing;
    private @Nullable Redirection via;
    private int redirectionsFollowed;
    private int busyReplies;

    public PerfCall(Fabric fabric, Target target) {
        this.fabric = fabric;
        this.target = target;
    }

    /** The attribute is whole, and about the right port. */
    public abstract void onData(Attribute answered, DirectBuffer buffer, int at);

    /** The node answered, but with a status that will not lead to data. */
    public abstract void onRefused(Attribute asked, int status);

    /** Nothing usable came back, so a Set may or may not have worked. */
    public abstract void onSilence();

    public final void aim(Target newTarget, int newPortId) {
        target = newTarget;
        portId = newPortId;
        number = fabric.plan().numberOf(newPortId);
    }

    public final void get(Attribute wanted) {
        begin(wanted, 0);
    }

    public final void clear(long counters) {
        begin(Attribute.PORT_COUNTERS, counters);
    }

    private void begin(Attribute newAttribute, long newClearing) {
        attribute = newAttribute;
        clearing = newClearing;
        via = fabric.redirections().of(portId);
        if (via != null && pkeyIndex(via.pkey()) < 0) {
            forgetRedirection();
        }
        redirectionsFollowed = 0;
        busyReplies = 0;
        fabric.dispatcher().submit(Lane.PERFORMANCE, this);
    }

    @Override
    protected final void encode(MutableDirectBuffer mad, MadAddress to) {
        if (via == null) {
            to.set(target.lid, 1, 0, fabric.dispatcher().localPort().pkeyIndex());
        } else {
            to.set(via.lid(), via.qp(), via.sl(), Math.max(0, pkeyIndex(via.pkey())));
        }
        if (clearing == 0) {
            PerfMgt.putGet(mad, attribute, number);
        } else {
            PerfMgt.putClear(mad, number, clearing);
        }
    }

    @Override
    protected final void onReply(DirectBuffer buffer, int mad, int length) {
        int status = Mad.status(buffer, mad);
        int at = mad + PerfMgt.ATTRIBUTE_OFFSET;
        int attributeBytes = length - PerfMgt.ATTRIBUTE_OFFSET;
        if (status != 0) {
            onStatus(status, buffer, at, attributeBytes);
        } else if (attributeBytes < attribute.bytes()
                || Mad.attribute(buffer, mad) != attribute.id()
                || (attribute.echoesPort() && PerfMgt.portSelect(buffer, at) != number)) {
            fabric.dispatcher().counts().increment(Count.MALFORMED_REPLIES);
            onFailure(Failure.TIMED_OUT);
        } else {
            if (redirectionsFollowed > 0 && via != null) {
                learn(via);
            }
            onData(attribute, buffer, at);
        }
    }

    @Override
    protected final void onFailure(Failure failure) {
        forgetRedirection();
        onSilence();
    }

    private void onStatus(int status, DirectBuffer buffer, int at, int attributeBytes) {
        if (clearing != 0) {
            onRefused(attribute, status);
        } else if ((status & Mad.STATUS_BUSY) != 0) {
            if (!attribute.isOptional() && busyReplies++ < Question.BUSY_TRIES) {
                fabric.dispatcher().resubmitAfterPause(this);
            } else {
                // A node that stays busy is left alone like one that stays silent.
                onSilence();
            }
        } else if ((status & Mad.STATUS_REDIRECT) != 0 && attributeBytes >= Attribute.CLASS_PORT_INFO.bytes()) {
            follow(RedirectInfo.read(buffer, at));
        } else if (via != null && redirectionsFollowed == 0) {
            // The remembered address may have passed to someone else, so the port's own node has the last word.
            forgetRedirection();
            fabric.dispatcher().submit(Lane.PERFORMANCE, this);
        } else {
            onRefused(attribute, status);
        }
    }

    private void follow(RedirectInfo to) {
        fabric.dispatcher().counts().increment(Count.REDIRECTIONS);
        String fault = faultOf(to);
        if (fault != null) {
            refuseRedirection(fault);
        } else if (to.lid() != 0) {
            resend(to, to.lid());
        } else {
            LocalPort local = fabric.dispatcher().localPort();
            MutableInteger lid = new MutableInteger();
            SaQuery.one(
                    fabric.dispatcher(),
                    SubnetAdmin.Kind.PATH,
                    mad -> SubnetAdmin.putGetPath(
                            mad, local.gidPrefix(), local.portGuid(), to.gidPrefix(), to.gidGuid()),
                    (buffer, record) -> lid.set(SubnetAdmin.pathLid(buffer, record)),
                    outcome -> {
                        if (Mad.isUnicastLid(lid.get())) {
                            resend(to, lid.get());
                        } else {
                            refuseRedirection("the SA gives no path to its GID");
                        }
                    });
        }
    }

    private @Nullable String faultOf(RedirectInfo to) {
        if (!fabric.policy().get().followsRedirections()) {
            return "follow_redirections is off";
        }
        if (redirectionsFollowed == REDIRECTIONS_MAX) {
            return "it leads through more than " + REDIRECTIONS_MAX + " others";
        }
        if (to.lid() == 0 ? !to.hasGid() : !Mad.isUnicastLid(to.lid())) {
            return "it names neither a unicast LID nor a GID";
        }
        if (to.qp() == 0 || to.qp() == 0xFFFFFF) {
            return "it names QP " + to.qp();
        }
        if (to.qkey() != RedirectInfo.GENERAL_SERVICES_QKEY) {
            return "its Q_Key 0x%08x cannot be sent".formatted(to.qkey());
        }
        return pkeyIndex(to.pkey()) < 0 ? "the local port does not hold its P_Key 0x%04x".formatted(to.pkey()) : null;
    }

    private void resend(RedirectInfo to, int lid) {
        if (to.qp() == 1 && lid != target.lid && fabric.plan().isHeld(lid)) {
            refuseRedirection("that address answers with another node's counters");
            return;
        }
        redirectionsFollowed++;
        via = new Redirection(lid, to.qp(), to.sl(), to.pkey());
        fabric.dispatcher().submit(Lane.PERFORMANCE, this);
    }

    private void refuseRedirection(String fault) {
        forgetRedirection();
        if (!target.reportedBadRedirection) {
            target.reportedBadRedirection = true;
            String text =
                    "%s redirects its counters, but %s. They are not read.".formatted(fabric.nameOf(target), fault);
            fabric.events().report(Event.Kind.REDIRECTION_REFUSED, target.holder, text);
        }
        onRefused(attribute, Mad.STATUS_REDIRECT);
    }

    private void learn(Redirection redirection) {
        fabric.redirections().learn(portId, redirection);
        target.reportedBadRedirection = false;
        if (!redirection.equals(target.reportedRedirection)) {
            target.reportedRedirection = redirection;
            String text = "%s serves its counters at %s.".formatted(fabric.nameOf(target), redirection);
            fabric.events().report(Event.Kind.REDIRECTED, target.holder, text);
        }
    }

    private void forgetRedirection() {
        // An optional attribute that fails says nothing about the address.
        if (via != null && !attribute.isOptional()) {
            fabric.redirections().forget(portId);
        }
        via = null;
    }

    /** The local index of a partition, as a full member if possible; negative if the port is not in it. */
    private int pkeyIndex(int pkey) {
        List<Integer> table = fabric.dispatcher().localPort().pkeys();
        int limited = -1;
        for (int index = 0; (pkey & PKEY_BASE) != 0 && index < table.size(); index++) {
            int held = table.get(index);
            if (held == (pkey | PKEY_FULL)) {
                return index;
            }
            limited = held == (pkey & PKEY_BASE) ? index : limited;
        }
        return limited;
    }
}
