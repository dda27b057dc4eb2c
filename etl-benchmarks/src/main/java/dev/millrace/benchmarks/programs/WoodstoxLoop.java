package dev.millrace.benchmarks.programs;

import com.ctc.wstx.stax.WstxInputFactory;
import java.io.File;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;

/** Steps through the events of an XML file, and decodes no text but the ids. */
public final class WoodstoxLoop {
    private WoodstoxLoop() {}

    public static void main(String[] arguments) throws XMLStreamException {
        WstxInputFactory factory = new WstxInputFactory();
        factory.configureForSpeed();
        Totals totals = new Totals();
        XMLStreamReader2 reader = factory.createXMLStreamReader(new File(arguments[0]));
        while (reader.hasNext()) {
            if (reader.next() == XMLStreamConstants.START_ELEMENT
                    && reader.getLocalName().equals("id")) {
                totals.add(reader.getElementAsLong());
            }
        }
        reader.closeCompletely();
        System.out.println(totals);
    }
}
