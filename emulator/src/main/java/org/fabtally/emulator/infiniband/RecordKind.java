package org.fabtally.emulator.infiniband;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SA records that describe the topology, with the fields that a component mask can select by. */
enum RecordKind {
    NODE(
            0x11,
            112,
            new Field(0, 0, 2),
            new Field(4, 6, 1),
            new Field(6, 8, 8),
            new Field(7, 16, 8),
            new Field(8, 24, 8),
            new Field(14, 44, 64)),
    // The options byte asks for a form of the reply and selects nothing.
    PORT_INFO(0x12, 72, new Field(0, 0, 2), new Field(1, 2, 1), new Field(2, 3, 0)),
    SWITCH_INFO(0x14, 24, new Field(0, 0, 2)),
    LINK(0x20, 8, new Field(0, 0, 2), new Field(1, 2, 1), new Field(2, 3, 1), new Field(3, 4, 2)),
    PKEY_TABLE(0x33, 72, new Field(0, 0, 2), new Field(1, 2, 2), new Field(2, 4, 1));

    private record Field(int maskBit, int offset, int size) {}

    final int stride;
    private final int attribute;

    @SuppressWarnings("ImmutableEnumChecker") // List.of makes it so
    private final List<Field> fields;

    RecordKind(int attribute, int stride, Field... fields) {
        this.attribute = attribute;
        this.stride = stride;
        this.fields = List.of(fields);
    }

    static @Nullable RecordKind of(int attribute) {
        for (RecordKind kind : values()) {
            if (kind.attribute == attribute) {
                return kind;
            }
        }
        return null;
    }

    boolean understands(long mask) {
        return fields.stream().filter(field -> isSelected(field, mask)).count() == Long.bitCount(mask);
    }

    boolean matches(long mask, byte[] record, int recordAt, byte[] wanted, int wantedAt) {
        for (Field field : fields) {
            int a = recordAt + field.offset;
            int b = wantedAt + field.offset;
            if (isSelected(field, mask) && !Arrays.equals(record, a, a + field.size, wanted, b, b + field.size)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSelected(Field field, long mask) {
        return (mask >>> field.maskBit & 1) != 0;
    }
}
