package dev.millrace;

/** The type of a column. Each has one Java class for its values. */
public enum Type {
    /** A {@link Boolean}. */
    BOOLEAN,
    /** A whole number, as a {@link Long}. */
    INTEGER,
    /** An exact number of any size, as a {@link java.math.BigDecimal}. */
    DECIMAL,
    /** A {@link Double}. */
    FLOAT,
    /** A {@link String}. */
    TEXT,
    /** A {@link java.time.LocalDate}. */
    DATE,
    /** A {@link java.time.LocalTime}. */
    TIME,
    /** A date and time with no zone, as a {@link java.time.LocalDateTime}. */
    TIMESTAMP,
    /** A point in time, as an {@link java.time.Instant}. */
    INSTANT,
    /** A {@code byte[]}. */
    BYTES,
    /** A tree of {@link java.util.Map}, {@link java.util.List}, String, Long, BigDecimal, Boolean and null. */
    JSON;

    /** Tells whether this is {@link #INTEGER}, {@link #DECIMAL} or {@link #FLOAT}. */
    public boolean isNumeric() {
        return this == INTEGER || this == DECIMAL || this == FLOAT;
    }
}
