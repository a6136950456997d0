package org.fabtally.agent.query.group;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Lanes;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.group.FabricGroups;
import org.fabtally.analysis.group.Group;
import org.fabtally.analysis.score.Category;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.score.Term;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Groups of ports: which there are, their members, their traffic and their health. */
public final class GroupQuery implements Query {
    private enum View {
        INFO,
        GROUPS,
        LOAD,
        PORTS,
        NODES,
        LINKS,
        TERMS
    }

    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("name", "select", "list", "kind", "step", "vl", "vf", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Output.format(request);
        boolean one = Subject.names(request, List.of("name", "select", "vl", "vf"));
        View view = request.choice("list", one ? View.INFO : View.GROUPS);
        Set<Group.Kind> kinds = Request.choices(request.parameters(), "kind", Group.Kind.class);
        boolean several = !one && (view == View.GROUPS || view == View.LOAD);
        if (Subject.names(request, List.of("kind")) && !several) {
            throw new UsageException(
                    "--kind chooses among all groups, so it goes only with --list groups or load, and no name.");
        }
        if (view == View.TERMS) {
            terms(request, answer);
            return;
        }
        Subject subject = Subject.orLastHour(request);
        Selectors selectors = subject.selectors();
        List<Group> groups =
                new ArrayList<>(several ? selectors.groups() : List.of(chosen(request, selectors, subject.lanes())));
        groups.removeIf(group -> !kinds.contains(group.kind()));
        if (groups.isEmpty()) {
            answer.note("There is no group of that kind.");
        }
        GroupLists lists = new GroupLists(subject, answer);
        switch (view) {
            case GROUPS -> lists.groups(groups);
            case LOAD -> new GroupLoads(subject, answer).list(groups);
            case PORTS -> lists.ports(groups.get(0));
            case NODES -> lists.nodes(groups.get(0));
            case LINKS -> lists.links(groups.get(0));
            default -> new GroupReport(subject, groups.get(0), answer).write(answer);
        }
    }

    /** The named group, or All, narrowed to the selected ports. */
    private static Group chosen(Request request, Selectors selectors, @Nullable Lanes lanes) {
        Optional<String> name = request.parameters()
                .get("name")
                .map(text -> text.strip()
                        .replaceFirst("(?i)^group:", "")
                        .replaceFirst("(?i)^pkey:", FabricGroups.PARTITION_PREFIX));
        Group group = selectors.group(name.orElseGet(() -> lanes == null ? "All" : lanes.groupName()));
        if (group.ports().isEmpty() && (group.kind() == Group.Kind.UPLINKS || group.kind() == Group.Kind.PARTITION)) {
            throw new FabtallyException(
                    "There is no group %s in this image. 'fabtally group --kind %s' lists those there are."
                            .formatted(
                                    Spelling.quote(group.name()), group.kind().label()));
        }
        List<String> selected = request.parameters().all("select");
        if (selected.isEmpty()) {
            return group;
        }
        BitSet ports = request.ports(selectors);
        ports.and(group.ports());
        String words = String.join(" ", selected);
        return new Group(name.isPresent() ? words + " in " + group.name() : words, Group.Kind.SELECTION, ports);
    }

    private static void terms(Request request, Answer answer) throws IOException {
        Profile profile = request.source().profile();
        Rows rows = Listing.open(
                request,
                answer,
                "How ports are scored on " + profile.fabric(),
                "category",
                ">threshold",
                "term",
                ">weight",
                "far_end",
                "per_10_s",
                "supported");
        for (Category category : Category.values()) {
            List<Term> terms = profile.terms().stream()
                    .filter(term -> term.category() == category)
                    .toList();
            if (terms.isEmpty()) {
                rows.add(category.label(), null, null, null, null, null, false);
            }
            for (Term term : terms) {
                long threshold = profile.scorer(category).threshold();
                rows.add(
                        category.label(),
                        threshold,
                        term.name(),
                        term.weight(),
                        term.atFarEnd(),
                        term.perTenSeconds(),
                        true);
            }
        }
        rows.finish();
    }
}
