package dev.millrace.jdbc.internal.mariadb;

import dev.millrace.Type;
import dev.millrace.internal.value.BadValueException;
import dev.millrace.jdbc.internal.dialect.ColumnReader;
import dev.millrace.spi.VectorBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Reads a {@code bit(n)} as a number that is spelt in bits, or PostgreSQL's bit strings would take ten for two. */
record BitsReader(int column, int width) implements ColumnReader {
    @Override
    public Type storedType() {
        return Type.INTEGER;
    }

    @Override
    public void read(ResultSet result, VectorBuilder into) throws SQLException {
        long number = result.getLong(column);
        if (result.wasNull()) {
            into.appendNull();
        } else if (number < 0) {
            throw new BadValueException(Long.toUnsignedString(number) + " is too large for a 64-bit whole number");
        } else {
            String bits = Long.toBinaryString(number);
            into.appendSpelt(number, "0".repeat(Math.max(0, width - bits.length())) + bits);
        }
    }
}
