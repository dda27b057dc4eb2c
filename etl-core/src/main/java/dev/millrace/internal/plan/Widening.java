package dev.millrace.internal.plan;

import dev.millrace.Schema;
import dev.millrace.internal.table.Batches;
import dev.millrace.internal.typing.CommonType;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Demand;
import dev.millrace.spi.RowFaults;
import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;
import dev.millrace.spi.Vector;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Gives one table of a union the columns and types of them all.
 *
 * @param places where each of the table's columns lies in the union
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Widening(Schema united, int[] places) implements Serializable {
    public Demand demandOn(Schema own, Demand demand) {
        return Demand.of(
                own.size(),
                column ->
                        CommonType.use(own.column(column), united.column(places[column]), demand.use(places[column])));
    }

    public BatchStream read(Rows part, Demand demand, RunContext context) {
        Schema own = part.schema();
        Demand needed = demandOn(own, demand);
        long nullBytes = 2L * Long.BYTES * (united.size() - own.size());
        return Batches.withRoomFor(nullBytes, part.read(needed)).map(batch -> {
            RowFaults faults = new RowFaults();
            @Nullable Vector[] vectors = new Vector[united.size()];
            for (int column = 0; column < own.size(); column++) {
                int place = places[column];
                if (needed.needs(column)) {
                    vectors[place] = CommonType.widen(
                            batch.column(column),
                            own.column(column),
                            united.column(place),
                            demand.needsSpelling(place),
                            faults);
                }
            }
            for (int place = 0; place < vectors.length; place++) {
                if (vectors[place] == null && demand.needs(place)) {
                    vectors[place] = Vector.ofNulls(united.column(place).type(), batch.size());
                }
            }
            return faults.reject(context, own, batch, batch.withColumns(vectors));
        });
    }
}
