package org.fabtally.agent.manual;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.metrics.Family;
import org.fabtally.model.Counter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsPageTest {
    private static final Page PAGE = Page.at("docs/prometheus.md");

    @RegisterExtension
    final Edits edits = new Edits();

    @Test
    void everyMetricIsListedWithItsLabels() throws ReflectiveOperationException {
        Set<String> served = new TreeSet<>();
        for (Family family : declaredFamilies()) {
            // The page gives adapters' series, each counter's and each count's by one rule.
            if (!family.name().startsWith("infiniband_hca_")) {
                String name = family.name();
                for (Counter counter : Counter.ALL) {
                    name = name.replace("_port_" + counter.label() + "_total", "_port_COUNTER_total");
                }
                served.add(name + family.labels());
            }
        }
        served.addAll(List.of("infiniband_switch_port_vl_COUNTER_total[guid, port, vl]", "fabtally_COUNT_total[]"));
        Arrays.stream(Count.values()).forEach(count -> served.remove("fabtally_" + count.label() + "_total[]"));

        List<String> listed = new ArrayList<>();
        for (List<String> row : PAGE.rows("\\| Metric \\|")) {
            Page.spansIn(row.get(0)).forEach(name -> listed.add(name + Page.spansIn(row.get(1))));
        }
        edits.requireSame(PAGE, "metric", listed, served);
    }

    @Test
    void everyCountIsListed() {
        Page page = Page.at("docs/events.md");
        edits.requireSame(
                page,
                "count",
                page.keys("Count"),
                Arrays.stream(Count.values()).map(Count::label).toList());
    }

    @Test
    void everyAlertRuleIsListed() {
        List<String> listed = PAGE.rows("\\| Group \\| Alerts").stream()
                .flatMap(row -> Checkout.found("`([A-Z]\\w+)`", row.get(1)).stream())
                .toList();
        String rules = Checkout.read("config/prometheus/fabtally.rules.yml");
        edits.requireSame(PAGE, "rule", listed, Checkout.found("- alert: (\\w+)", rules));
    }

    /** No one agent serves them all, so they are taken from the constants of the classes that make them. */
    private static List<Family> declaredFamilies() throws ReflectiveOperationException {
        List<Family> families = new ArrayList<>();
        for (Map.Entry<String, String> file : Checkout.MAIN.entrySet()) {
            if (file.getKey().startsWith("agent/")
                    && file.getValue().matches("(?s).*\\bFamily\\.(gauge|counter)\\(.*")) {
                Class<?> maker = Class.forName(
                        file.getKey().replaceAll(".*/java/|\\.java$", "").replace('/', '.'));
                for (Field field : maker.getDeclaredFields()) {
                    if (Modifier.isStatic(field.getModifiers())) {
                        field.setAccessible(true);
                        gather(field.get(null), maker, families);
                    }
                }
            }
        }
        return families;
    }

    private static void gather(Object value, Class<?> maker, List<Family> families) throws IllegalAccessException {
        if (value instanceof Family family) {
            families.add(family);
        } else if (value instanceof Iterable<?> items) {
            for (Object item : items) {
                gather(item, maker, families);
            }
        } else if (maker.isInstance(value)) {
            for (Field field : maker.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    gather(field.get(value), maker, families);
                }
            }
        }
    }
}
