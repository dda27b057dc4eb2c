package dev.millrace.formats.internal.xml;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Names the attributes and children of elements. A name loses its prefix, unless two namespaces have it in one kind of
 * element. Where that shows only after the document's sample, the first of them stays without.
 */
final class XmlNames {
    /** A name as it is written, whose namespace is empty if it is simply that of its parent. */
    record Name(String local, String prefix, String namespace) {
        static Name ofElement(XMLStreamReader event, @Nullable String parentNamespace) {
            String namespace = Objects.requireNonNullElse(event.getNamespaceURI(), "");
            return new Name(
                    event.getLocalName(),
                    Objects.requireNonNullElse(event.getPrefix(), ""),
                    namespace.equals(parentNamespace) ? "" : namespace);
        }

        static Name ofAttribute(XMLStreamReader event, int index) {
            return new Name(
                    event.getAttributeLocalName(index),
                    Objects.requireNonNullElse(event.getAttributePrefix(index), ""),
                    Objects.requireNonNullElse(event.getAttributeNamespace(index), ""));
        }

        String qualified() {
            return namespace.isEmpty() ? local : (prefix.isEmpty() ? namespace : prefix) + ":" + local;
        }
    }

    private final Set<String> shared;

    /** The namespace that each name came with first, by the name of its parent. */
    private final Map<String, Map<String, String>> firsts = new HashMap<>();

    /** Takes the local names that the sample has shown to be shared. */
    XmlNames(Set<String> shared) {
        this.shared = shared;
    }

    /** Takes the names that the parent has had so far, as nothing is noted until one with a namespace comes. */
    String of(String parent, Name name, @Nullable Map<String, ?> earlier) {
        if (name.namespace().isEmpty() && !firsts.containsKey(parent)) {
            return name.local();
        } else if (shared.contains(name.local())) {
            return name.qualified();
        }
        Map<String, String> ofParent = firsts.computeIfAbsent(parent, unused -> new HashMap<>());
        if (ofParent.isEmpty() && earlier != null) {
            earlier.keySet().forEach(local -> ofParent.put(local, ""));
        }
        String first = ofParent.putIfAbsent(name.local(), name.namespace());
        if (first == null || first.equals(name.namespace())) {
            return name.local();
        }
        return name.namespace().isEmpty() ? name.local() + "_2" : name.qualified();
    }
}
