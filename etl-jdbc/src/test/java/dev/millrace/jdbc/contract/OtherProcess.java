package dev.millrace.jdbc.contract;

import static dev.millrace.jdbc.testing.Inputs.numbered;

import dev.millrace.Pipeline;
import dev.millrace.jdbc.Database;
import dev.millrace.jdbc.Lookup;
import java.io.IOException;
import java.util.List;

/** One of several processes that load the same table. It starts when its standard input ends. */
final class OtherProcess {
    static final int ROUNDS = 10;
    static final int ROWS = 500;

    private OtherProcess() {}

    public static void main(String[] arguments) throws IOException {
        try (Database db = Database.connect(arguments[0])) {
            System.out.println("ready");
            System.in.readAllBytes();
            for (int round = 0; round < ROUNDS; round++) {
                load(db, arguments[1], round);
            }
        }
    }

    /** Creates its tables if they are missing, and brings a lookup value that is the round's own. */
    static void load(Database db, String loader, int round) {
        Pipeline input = numbered("n,loader,kind", ROWS, n -> List.of(n, loader, "kind " + round));
        Lookup kind = Lookup.of("kind").in("kinds", "name");
        input.load(db.table("appended").append().lookup(kind));
        input.load(db.table("replaced").replace().lookup(kind));
        input.load(db.table("upserted").upsert("n").lookup(kind));
    }
}
