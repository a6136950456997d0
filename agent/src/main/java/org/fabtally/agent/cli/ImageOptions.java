package org.fabtally.agent.cli;

import org.fabtally.agent.api.Parameters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The image that a query is about: a range, or one sweep. */
final class ImageOptions {
    @Mixin
    RangeOptions range = new RangeOptions();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            order = 102,
            description = "Instead of a range, the last sweep at or before this time.")
    @Nullable
    String at;

    @Option(
            names = "--image",
            paramLabel = "ID",
            order = 103,
            description =
                    "Instead of a range, one sweep: its id, newest, -3 for the third before that, or a frozen id such as f1.")
    @Nullable
    String image;

    @Option(
            names = "--offset",
            paramLabel = "N",
            order = 104,
            description = "So many sweeps after that one; negative for older ones.")
    @Nullable
    String offset;

    void addTo(Parameters parameters) {
        range.addTo(parameters);
        parameters.add("at", at).add("image", image).add("offset", offset);
    }
}
