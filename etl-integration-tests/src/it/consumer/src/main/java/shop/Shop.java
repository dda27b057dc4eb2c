package shop;

import static dev.millrace.Transforms.round;

import dev.millrace.Pipeline;
import dev.millrace.Source;
import dev.millrace.formats.Sinks;
import dev.millrace.formats.Sources;
import dev.millrace.jdbc.Database;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;

/** Takes rows through every format and a database, with nothing but the published jars and one driver. */
public final class Shop {
    record Item(String name, BigDecimal unitPrice) {}

    private Shop() {}

    public static void main(String[] arguments) {
        require(Pipeline.class.getModule().isNamed() == arguments[0].equals("named"), "the wrong kind of module");
        require(DriverManager.drivers().count() == 1, "a driver was forced on us");
        for (String backEnd : List.of(
                "ch.qos.logback.classic.Logger",
                "org.slf4j.simple.SimpleLogger",
                "org.slf4j.nop.NOPServiceProvider",
                "org.slf4j.reload4j.Reload4jLoggerAdapter")) {
            require(
                    ClassLoader.getSystemResource(backEnd.replace('.', '/') + ".class") == null,
                    backEnd + " was forced on us");
        }

        Pipeline rows = Pipeline.from(Source.of(List.of(new Item("hinge", new BigDecimal("2.345")))));
        for (String format : arguments[1].split(",", -1)) {
            rows.load(Sinks.path(Path.of("items." + format)));
            rows = Pipeline.from(Sources.path(Path.of("items." + format)));
        }
        try (Database db = Database.connect("jdbc:sqlite:shop.db")) {
            rows.transform(round("unitPrice", 2)).load(db.table("items").replace());
            List<Item> stored = Pipeline.from(db.query("select * from items")).toList(Item.class);
            require(stored.equals(List.of(new Item("hinge", new BigDecimal("2.35")))), "loaded " + stored);
        }
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new AssertionError(fault);
        }
    }
}
