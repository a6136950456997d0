package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.fabtally.model.Counter;
import org.fabtally.model.NodeType;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest {
    private static final int CABLES = 30;

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void everyLimitGivesTheStartOfTheFullSortWithTiesAndSixtyFourBits(long seed, @TempDir Path directory) {
        Random random = new Random(seed);
        Scenario fabric =
                new Scenario(directory).node(0x10, NodeType.SWITCH, "a").node(0x20, NodeType.SWITCH, "b");
        for (int number = 1; number <= CABLES; number++) {
            fabric.cable(port(0x10, number), port(0x20, number), HDR);
        }
        fabric.sweep();
        List<BigInteger> expected = new ArrayList<>();
        for (int number = 1; number <= CABLES; number++) {
            long near = random.nextInt(8) == 0 ? random.nextLong() : random.nextInt(6);
            long far = random.nextBoolean() ? near : random.nextInt(6);
            fabric.add(port(0x10, number), Counter.SYMBOL_ERROR, near)
                    .add(port(0x20, number), Counter.SYMBOL_ERROR, far);
            expected.add(new BigInteger(Long.toUnsignedString(near)).max(new BigInteger(Long.toUnsignedString(far))));
        }
        fabric.sweep().stop();
        expected.removeIf(BigInteger.ZERO::equals);
        expected.sort(Comparator.reverseOrder());

        for (int limit : new int[] {1, 4, 11, 100}) {
            assertThat(fabric.askOverAll("top", "--by=errors", "--limit=" + limit, "--format=json")
                            .json())
                    .extracting(link -> link.get("value").bigIntegerValue())
                    .isEqualTo(expected.subList(0, Math.min(limit, expected.size())));
        }
    }
}
