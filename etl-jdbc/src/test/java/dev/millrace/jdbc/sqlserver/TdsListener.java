package dev.millrace.jdbc.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Speaks enough TDS on loopback for Microsoft's driver, and hands on each request as text: a statement, with its
 * arguments on a line that starts with {@code --}, or the rows of a bulk copy, each on such a line.
 */
final class TdsListener implements AutoCloseable {
    private static final int BATCH = 0x01;
    private static final int PROCEDURE = 0x03;
    private static final int ATTENTION = 0x06;
    private static final int BULK = 0x07;
    private static final int LOGIN = 0x10;
    private static final int PRELOGIN = 0x12;
    private static final int HEADER_BYTES = 8;
    private static final int PACKET_BYTES = 4096;

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final Function<String, TdsOutput> replies;

    TdsListener(Function<String, TdsOutput> replies) throws IOException {
        this.replies = replies;
        serveNext();
    }

    String url() {
        return "jdbc:sqlserver://127.0.0.1:" + listener.getLocalPort()
                + ";encrypt=false;user=test;password=none;packetSize=" + PACKET_BYTES + ";connectRetryCount=0";
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serveNext() {
        Thread thread = new Thread(() -> {
            try (Socket socket = listener.accept()) {
                serveNext();
                socket.setTcpNoDelay(true);
                serve(socket);
            } catch (IOException expected) {
                // The client or the test has hung up.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private void serve(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        while (true) {
            ByteArrayOutputStream message = new ByteArrayOutputStream();
            ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
            do {
                in.readFully(header.array());
                message.writeBytes(in.readNBytes(header.getShort(2) - HEADER_BYTES));
            } while ((header.get(1) & 1) == 0);
            byte[] reply = reply(
                            header.get(0),
                            ByteBuffer.wrap(message.toByteArray()).order(ByteOrder.LITTLE_ENDIAN))
                    .toBytes();
            for (int from = 0; from < reply.length; from += PACKET_BYTES - HEADER_BYTES) {
                int length = Math.min(reply.length - from, PACKET_BYTES - HEADER_BYTES);
                ByteBuffer packet = ByteBuffer.allocate(HEADER_BYTES + length)
                        .putShort((short) (from + length == reply.length ? 0x0401 : 0x0400))
                        .putShort((short) (HEADER_BYTES + length))
                        .putInt(0)
                        .put(reply, from, length);
                socket.getOutputStream().write(packet.array());
            }
        }
    }

    private TdsOutput reply(int type, ByteBuffer request) {
        return switch (type) {
            // Version 15, and no encryption.
            case PRELOGIN -> new TdsOutput().hex("00000b0006" + "0100110001" + "ff" + "0f0007d00000" + "02");
            // The database's collation, then TDS 7.4 and version 15.
            case LOGIN ->
                new TdsOutput()
                        .hex("e308000705" + TdsColumn.COLLATION + "00")
                        .hex("ad0a0001" + "74000004" + "00" + "0f0007d0")
                        .done(0, 0, 0);
            case ATTENTION -> new TdsOutput().done(0x20, 0, 0);
            case BATCH ->
                replies.apply(UTF_16LE.decode(pastHeaders(request)).toString().strip());
            case PROCEDURE -> replies.apply(executeSql(pastHeaders(request)));
            case BULK -> replies.apply(bulkRows(request));
            default -> throw new IllegalStateException("A packet of type " + type);
        };
    }

    private static ByteBuffer pastHeaders(ByteBuffer request) {
        return request.position(request.getInt(0));
    }

    /** The arguments of sp_executesql are the statement, the declarations of its parameters, and their values. */
    private static String executeSql(ByteBuffer request) {
        TdsColumn.take(request, 6);
        List<String> arguments = new ArrayList<>();
        while (request.hasRemaining()) {
            TdsColumn.take(request, 2 * request.get() + 1);
            TdsColumn type = TdsColumn.readType(request);
            arguments.add(type.readValue(request));
        }
        String sql = arguments.get(0);
        return sql.substring(2, sql.length() - 1).replaceAll(" +", " ").strip() + "\n-- "
                + String.join(", ", arguments.subList(2, arguments.size()));
    }

    private static String bulkRows(ByteBuffer request) {
        request.get();
        List<TdsColumn> columns = new ArrayList<>();
        for (int left = request.getShort(); left > 0; left--) {
            TdsColumn.take(request, 6);
            columns.add(TdsColumn.readType(request));
            TdsColumn.take(request, 2 * (request.get() & 0xFF));
        }
        StringJoiner rows = new StringJoiner("\n");
        while (request.get() == (byte) 0xD1) {
            StringJoiner row = new StringJoiner(", ", "-- ", "");
            columns.forEach(column -> row.add(column.readValue(request)));
            rows.add(row.toString());
        }
        return rows.toString();
    }
}
