package dev.millrace.formats.internal.document;

import java.util.regex.Pattern;

/** The names that APIs and exports give to their rows, and to what only describes them. */
public final class Keywords {
    private static final Pattern ROWS = anyOf(
            "data|results?|records|rows|items|values?|entries|features|content|hits|list|elements|docs|documents|objects|payload");
    private static final Pattern ABOUT_THE_FILE = anyOf(
            ".*((?<!ac|dis)count(?!r|y|ies)|total|pag(e|ing|ination)|next|prev|offset|limit|skip|cursor|more|status|success|error"
                    + "|warning|message|meta|version|generat|export|updated|timestamp|source|links|schema|request).*"
                    + "|ok|code|size|type|kind|info|[@$].*");
    private static final Pattern FIELD_LIST =
            anyOf("cols?|(column|field|header)s?([-_ ]?(names?|headers?|defs?|list))?|meta([-_ ]?data)?|schema");
    private static final Pattern DESCRIPTION =
            anyOf("styles?|stylemap|.*schema|sort|head|.*header|.*facets?([-_ ]?counts)?|@context");
    private static final Pattern ENVELOPE = anyOf("paging|pagination|request|query|status|info|errors?|source|_links");
    private static final Pattern TITLE = anyOf("title|description|comment|note|licen[cs]e|copyright");
    private static final Pattern LINKS = anyOf("_?links?");
    private static final Pattern SETTINGS = anyOf("propert(y|ies)|param(eter)?s?|options?|settings?");
    private static final Pattern ADDRESS = anyOf("href|rel|url|uri");

    private static final Pattern IDENTIFIER = anyOf(
            "(.*(order|invoice|receipt|quote|shipment|delivery|booking|cart)[-_ ]?|po[-_ ]?)?(id|no|nr|number|ref)");
    private static final Pattern LINES = anyOf("(order|invoice)?[-_ ]?(lines?|line[-_ ]?items?)");

    private Keywords() {}

    public static boolean namesRows(String name) {
        return ROWS.matcher(name).matches();
    }

    /** Tells whether a value of this name, beside the rows, is about the file or the page. */
    public static boolean isAboutTheFile(String name) {
        return ABOUT_THE_FILE.matcher(name).matches() || namesDescription(name);
    }

    public static boolean namesFieldList(String name) {
        return FIELD_LIST.matcher(name).matches();
    }

    /** Tells whether a part of this name, unless it wraps all the lists, is about the request or the answer. */
    static boolean namesEnvelope(String name) {
        return ENVELOPE.matcher(name).matches();
    }

    /** Tells whether a value of this name tells one record from another, as {@code order_no} does and {@code session_id} does not. */
    static boolean namesIdentifier(String name) {
        return IDENTIFIER.matcher(name).matches();
    }

    /** Tells whether a list of this name is the lines of an order or an invoice. */
    static boolean namesLines(String name) {
        return LINES.matcher(name).matches();
    }

    static boolean namesItems(String name) {
        return name.equalsIgnoreCase("item") || name.equalsIgnoreCase("items");
    }

    static boolean namesTitle(String name) {
        return TITLE.matcher(name).matches();
    }

    /** Tells whether a list holds links, styles, fields or settings. The links of a graph and a list of houses are data. */
    static boolean isDescription(Part<?> list) {
        return namesDescription(list.name)
                || (LINKS.matcher(list.name).matches() && list.columns.stream().anyMatch(ADDRESS.asMatchPredicate()))
                || (SETTINGS.matcher(list.name).matches() && list.columns.size() <= 2);
    }

    public static boolean namesDescription(String name) {
        return namesFieldList(name) || DESCRIPTION.matcher(name).matches();
    }

    private static Pattern anyOf(String names) {
        return Pattern.compile(names, Pattern.CASE_INSENSITIVE);
    }
}
