package millrace.cli.nexmark;

import org.apache.flink.table.functions.TableFunction;

/** A user's table function: the folders in a URL's path. */
public final class UrlFolders extends TableFunction<String> {
    private static final long serialVersionUID = 1L;

    public void eval(String url) {
        int start = url.indexOf('/', "https://".length()) + 1;
        for (int end = url.indexOf('/', start); end >= 0; end = url.indexOf('/', start)) {
            collect(url.substring(start, end));
            start = end + 1;
        }
    }
}
