package org.fabtally.agent.query;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.settings.AnalysisSettings;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.image.Image;
import org.fabtally.analysis.image.Images;
import org.fabtally.analysis.image.LaneImage;
import org.fabtally.analysis.kept.Freeze;
import org.fabtally.analysis.kept.Freezer;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;

/**
 * The image that a request names: a range, one sweep by id, time or offset, or a frozen copy.
 *
 * @param frozen present when the image is that freeze's copy
 * @param lanes present when the image has their counters in place of the ports'
 */
public record Subject(
        Request request,
        Image image,
        @Nullable Freeze frozen,
        @Nullable Lanes lanes) {
    private static final List<String> OF_ONE_SWEEP = List.of("image", "at", "offset");
    private static final List<String> OF_A_RANGE = List.of("from", "to");
    private static final int MOST_OFFSET = 100_000;

    public static Set<String> parametersAnd(String... more) {
        return Stream.of(OF_ONE_SWEEP, OF_A_RANGE, List.of(more))
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    /** By default the last hour. */
    public static Subject orLastHour(Request request) {
        return of(request, names(request, OF_ONE_SWEEP));
    }

    /** By default the newest sweep. */
    public static Subject orNewest(Request request) {
        return of(request, !names(request, OF_A_RANGE) || names(request, OF_ONE_SWEEP));
    }

    public static boolean names(Request request, List<String> parameters) {
        return parameters.stream().anyMatch(request.parameters().names()::contains);
    }

    public static Freezer freezer(Request request, Consumer<String> warning) {
        Source source = request.source();
        return new Freezer(
                source.shelf(), AnalysisSettings.freezeLimits(source.settings().get(), warning), source.clock());
    }

    /** The number in an id such as {@code f7}. */
    public static OptionalLong frozenNumber(String id) {
        return id.strip().matches("[fF]\\d{1,18}")
                ? OptionalLong.of(Long.parseLong(id.strip().substring(1)))
                : OptionalLong.empty();
    }

    public Selectors selectors() {
        return frozen != null
                ? Selectors.in(image.wiring().topology(), request::groups)
                : Selectors.over(request.history(), image.range(), request::groups);
    }

    /** Those that {@code select} names and the image has; by default all. */
    public BitSet ports() {
        int known = image.wiring().topology().portCount();
        if (request.parameters().all("select").isEmpty()) {
            BitSet all = new BitSet();
            all.set(0, known);
            return inLanes(all);
        }
        return inLanes(request.ports(selectors()).get(0, known));
    }

    BitSet inLanes(BitSet ports) {
        return lanes == null ? ports : lanes.among(ports, this::selectors);
    }

    public Coverage coverage() {
        return new Coverage(image.range(), image.resolutionMs());
    }

    /** Such as "image 41, 2026-03-01 13:59:50 to 2026-03-01 14:00:00 UTC, at full resolution". */
    public String describe() {
        Long id = sweepId();
        return (lanes == null ? "" : lanes.describe() + ", ")
                + (frozen == null ? "" : "frozen " + frozen.id() + ", ")
                + (id == null ? "" : "image " + id + ", ")
                + coverage().describe(request.zone());
    }

    /** Absent for a longer range. */
    @Nullable
    public Long sweepId() {
        return image.isOneSweep() ? image.lastSweep().map(SweepInfo::id).orElse(null) : null;
    }

    private static Subject of(Request request, boolean oneSweep) {
        Images images = new Images(request.history());
        if (!oneSweep) {
            return withLanes(request, images.over(request.range()), null);
        }
        Optional<String> named = request.parameters().get("image").map(String::strip);
        if (names(request, OF_A_RANGE) || (named.isPresent() && request.at().isPresent())) {
            throw new UsageException(
                    "Give one of --image, --at, and --from with --to. --offset goes with the first two.");
        }
        int offset = offset(request);
        String name = named.orElse("newest").toLowerCase(Locale.ROOT);
        OptionalLong number = frozenNumber(name);
        Optional<Image> image;
        if (number.isPresent()) {
            Freezer freezer = freezer(request, warning -> {});
            Freeze freeze = freezer.find(number.getAsLong());
            // Without an agent the directory is only read, so a query cannot renew.
            if (request.source().agent() != null) {
                freezer.noteUse(freeze);
            }
            if (offset == 0) {
                return withLanes(request, freezer.open(freeze), freeze);
            }
            image = images.at(freeze.range().toMs(), offset);
        } else if (name.matches("[1-9]\\d{0,17}")) {
            image = images.withId(Long.parseLong(name), offset);
        } else if (name.matches("newest|0|-\\d{1,5}")) {
            long newestMs = request.history().extent().map(TimeRange::toMs).orElse(0L);
            image = images.at(
                    request.at().orElse(newestMs), offset + (name.equals("newest") ? 0 : Integer.parseInt(name)));
        } else {
            throw new UsageException(
                    "--image cannot be %s. Give a sweep's id, a frozen id such as f1, newest, or an offset such as -3."
                            .formatted(Spelling.quote(name)));
        }
        return withLanes(request, image.orElseThrow(() -> missing(request, name, offset)), null);
    }

    private static Subject withLanes(Request request, Image image, @Nullable Freeze frozen) {
        Lanes lanes = Lanes.of(request, request.fabric(), image.vls()).orElse(null);
        return new Subject(request, lanes == null ? image : new LaneImage(image, lanes.vls()), frozen, lanes);
    }

    private static FabtallyException missing(Request request, String name, int offset) {
        String base = request.at().isPresent()
                ? "at " + Times.localWithZone(request.at().getAsLong(), request.zone())
                : Spelling.quote(name);
        return new FabtallyException("There is no image %s%s. %s"
                .formatted(base, offset == 0 ? "" : " with offset " + offset, Coverage.whatIsStored(request)));
    }

    private static int offset(Request request) {
        String text = request.parameters().get("offset").orElse("0").strip();
        if (!text.matches("[+-]?\\d{1,6}") || Math.abs(Integer.parseInt(text)) > MOST_OFFSET) {
            throw new UsageException(
                    "--offset cannot be %s. Give a whole number from -%,d to %,d; older images are negative."
                            .formatted(Spelling.quote(text), MOST_OFFSET, MOST_OFFSET));
        }
        return Integer.parseInt(text);
    }
}
