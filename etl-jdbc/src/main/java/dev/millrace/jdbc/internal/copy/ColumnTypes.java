package dev.millrace.jdbc.internal.copy;

import dev.millrace.Column;
import dev.millrace.RecordIterator;
import dev.millrace.Type;
import dev.millrace.jdbc.internal.catalog.ColumnType;
import dev.millrace.jdbc.internal.catalog.DeclaredType;
import dev.millrace.jdbc.internal.catalog.TableColumn;
import dev.millrace.jdbc.internal.catalog.TypeRequest;
import dev.millrace.jdbc.internal.catalog.TypeRequest.Kind;
import dev.millrace.jdbc.internal.dialect.Session;
import dev.millrace.jdbc.internal.dialect.Traits;
import java.math.BigDecimal;
import java.util.List;

/** Chooses the target's type for a column: its own between two databases of one product, and else the nearest. */
record ColumnTypes(Traits source, Session target) {
    /** Where the size of an index is bounded, it takes this many characters of text. */
    private static final int INDEXED_CHARACTERS = 750;

    /** Takes the number of columns of the longest key that the column is part of, or 0. */
    ColumnType of(SourceTable table, TableColumn column, int keyColumns, boolean roomy) {
        if (isKept(column)) {
            return column.type();
        }
        TypeRequest request = request(table, column);
        boolean unbounded = request.kind() == Kind.TEXT
                && (keyColumns == 0 ? roomy : boundsIndexes() && request.size() * keyColumns > INDEXED_CHARACTERS);
        return target.catalog().typeFor(unbounded ? TypeRequest.of(Kind.TEXT) : request, keyColumns);
    }

    /** Tells whether a column of a type such as an enum or an array is copied as text. */
    boolean becomesText(SourceTable table, TableColumn column) {
        return table.values().column(column.name()).type() == Type.TEXT
                && !column.type().name().matches(".*(char|text|clob|uuid|uniqueidentifier).*")
                && !isKept(column);
    }

    private boolean isKept(TableColumn column) {
        return keepsTypes() && target.catalog().hasType(column.type());
    }

    /** The values of SQLite need not be of their declared types, so there even another SQLite gets those that they have. */
    boolean keepsTypes() {
        return enforcesTypes() && source.name().equals(target.traits().name());
    }

    /** Tells whether the target can index some of its columns. */
    boolean canIndex(List<TableColumn> columns) {
        long characters = 0;
        for (TableColumn column : columns) {
            Type type = column.type().typeFor(Type.TEXT);
            if (type == Type.TEXT || type == Type.BYTES || type == Type.JSON) {
                characters += column.type().name().matches("enum|set|uuid|uniqueidentifier")
                        ? 1
                        : DeclaredType.parse(column.type().sql()).number(0, Integer.MAX_VALUE);
            }
        }
        return characters <= INDEXED_CHARACTERS || !boundsIndexes();
    }

    private boolean boundsIndexes() {
        TypeRequest text = TypeRequest.of(Kind.TEXT);
        return !target.catalog()
                .typeFor(text, 1)
                .sql()
                .equals(target.catalog().typeFor(text, 0).sql());
    }

    private TypeRequest request(SourceTable table, TableColumn column) {
        Column values = table.values().column(column.name());
        String name = column.type().name();
        if (values.type() == Type.INTEGER || (column.isIdentity() && values.type() == Type.DECIMAL)) {
            return TypeRequest.of(wholeNumber(name));
        } else if (values.type() == Type.TEXT && name.matches("uuid|uniqueidentifier") && enforcesTypes()) {
            return TypeRequest.of(Kind.UUID);
        }
        return TypeRequest.keeping(values)
                .orElseGet(() -> TypeRequest.roomyFor(
                        values.type() == Type.DECIMAL
                                        && target.catalog().limits().needsDecimalSizes()
                                ? measured(table, column)
                                : values));
    }

    /** Reads a decimal column that has no portable precision, to find the one that its values need. */
    private static Column measured(SourceTable table, TableColumn column) {

        int whole = 1;
        int places = 0;
        try (RecordIterator rows = table.rows(List.of(column)).records()) {
            while (rows.hasNext()) {
                if (rows.next().get(column.name()) instanceof BigDecimal number) {
                    whole = Math.max(whole, number.precision() - number.scale());
                    places = Math.max(places, number.stripTrailingZeros().scale());
                }
            }
        }
        return Column.decimal(column.name(), whole + places, places);
    }

    private Kind wholeNumber(String name) {
        if (enforcesTypes() && name.matches("tinyint.*|smallint|year")) {
            return Kind.SMALLINT;
        }
        return enforcesTypes() && name.matches("smallint .*|mediumint.*|int|integer") ? Kind.INTEGER : Kind.BIGINT;
    }

    private boolean enforcesTypes() {
        return source.queries() == Traits.Queries.STREAMED;
    }
}
