package millrace.broker;

import java.io.IOException;
import java.io.OutputStream;

/** The JVM that started a {@link Server}, as the server's process sees it. */
final class Parent {
    private Parent() {}

    /** Ends this process when the parent ends. */
    static void follow() {
        Thread watcher = new Thread(Parent::watch, "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** The input is a pipe from the parent. The kernel closes it, however the parent ends. */
    private static void watch() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }
}
