package org.fabtally.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fabtally.agent.ReaderFuzz;
import org.fabtally.agent.metrics.Filter;
import org.fabtally.model.Guids;
import org.fabtally.model.VirtualLanes;
import org.fabtally.peers.fuzz.Input;

/**
 * The first byte chooses a setting, and the rest is its value. Whatever is taken for an address, a GUID, a size or
 * virtual lanes is written in a form that reads back as the same. No file that a value names is opened.
 */
public final class SettingFuzz extends ReaderFuzz {
    private static final List<Setting> SETTINGS = List.of(Setting.values());
    private static final Site SITE = new Site("default", null, Map.of(), Path.of("nowhere"));

    @Override
    protected void read(byte[] input) {
        Input in = new Input(input);
        Setting setting = in.oneOf(SETTINGS);
        String text = in.text();
        ListenAddress.parse(text)
                .ifPresent(address ->
                        assertThat(ListenAddress.parse(address.toString())).contains(address));
        Guids.parse(text)
                .ifPresent(guid -> assertThat(Guids.parse(Guids.format(guid))).hasValue(guid));
        Kind.bytes(text).ifPresent(size -> assertThat(Kind.bytes(size + "B")).contains(size));
        if (Kind.VIRTUAL_LANES.accepts().test(text)) {
            int vls = VirtualLanes.parse(text);
            String list = VirtualLanes.in(vls).stream().map(String::valueOf).collect(Collectors.joining(","));
            assertThat(Kind.VIRTUAL_LANES.accepts().test(list)).isEqualTo(vls != 0);
            assertThat(VirtualLanes.parse(vls == 0 ? "off" : list)).isEqualTo(vls);
        }
        Settings settings = Settings.withoutFile(SITE, Map.of(setting, text));
        assertThat(settings.shown(setting)).doesNotContainPattern("[\\p{Cc}&&\\S]");
        assertThat(Filter.of(settings).selectors()).noneMatch(String::isBlank);
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds =
                new ArrayList<>(Input.seeds("0[::1]:9315", "01.5 TiB", "00-3, 15", "00002:c903:00a1:b2c0"));
        for (Setting setting : SETTINGS) {
            seeds.add(Input.seed(
                    SETTINGS.indexOf(setting), Input.seeds(setting.byDefault()).get(0)));
        }
        return seeds;
    }

    @Override
    public int shortRuns() {
        return 400;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.settings");
    }
}
