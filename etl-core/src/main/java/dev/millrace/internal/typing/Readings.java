package dev.millrace.internal.typing;

/** The ways in which a cell can be read, as bits. A column keeps those that all its cells allow. */
final class Readings {
    static final int BOOLEAN = 1;
    static final int POINT = 1 << 1;
    static final int COMMA = 1 << 2;
    static final int LOCAL_DAY_FIRST = 1 << 3;
    static final int LOCAL_MONTH_FIRST = 1 << 4;
    static final int ZONED_DAY_FIRST = 1 << 5;
    static final int ZONED_MONTH_FIRST = 1 << 6;
    static final int CLOCK = 1 << 7;

    static final int NUMBERS = POINT | COMMA;
    static final int LOCAL = LOCAL_DAY_FIRST | LOCAL_MONTH_FIRST;
    static final int ZONED = ZONED_DAY_FIRST | ZONED_MONTH_FIRST;
    static final int DAY_FIRST = LOCAL_DAY_FIRST | ZONED_DAY_FIRST;
    static final int MONTH_FIRST = LOCAL_MONTH_FIRST | ZONED_MONTH_FIRST;
    static final int TEMPORAL = LOCAL | ZONED | CLOCK;
    static final int ALL = BOOLEAN | NUMBERS | TEMPORAL;

    private Readings() {}
}
