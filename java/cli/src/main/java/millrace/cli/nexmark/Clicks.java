package millrace.cli.nexmark;

import java.util.List;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

/**
 * A shop's clicks, ten a second. A visitor makes about twenty of them within a quarter of an hour.
 */
public final class Clicks implements Generator {
    private static final int MILLIS_PER_CLICK = 100;
    private static final int CLICKS_PER_VISITOR = 20;
    private static final int PRESENT_VISITORS = 500;
    private static final List<String> CATEGORIES =
            List.of("books", "garden", "kitchen", "music", "shoes", "tools", "toys");
    private static final List<String> SOURCES = List.of("mail", "search", "social", "direct");
    private static final List<String> BROWSERS =
            List.of(
                    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
                    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/126.0.0.0 Safari/537.36",
                    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148");
    private static final String CRAWLER = "Mozilla/5.0 (compatible; ExampleBot/2.1)";

    private final Dice dice = new Dice();

    @Override
    public RowData event(long number) {
        dice.seed(number);
        return GenericRowData.of(
                number / CLICKS_PER_VISITOR + dice.below(PRESENT_VISITORS),
                StringData.fromString(url()),
                StringData.fromString(dice.below(20) == 0 ? CRAWLER : any(BROWSERS)),
                StringData.fromString(properties()),
                TimestampData.fromEpochMillis(EventGenerator.START + number * MILLIS_PER_CLICK));
    }

    private String url() {
        String path =
                dice.below(4) == 0
                        ? "search?page=" + dice.between(1, 9)
                        : "products/" + any(CATEGORIES) + "/" + dice.below(100_000) + "?ref=list";
        return "https://shop.example/" + path;
    }

    private String properties() {
        return """
               {"campaign":{"id":%s,"source":"%s"},"screen":[%s,%s],"basket":%s}"""
                .formatted(
                        dice.below(1000),
                        any(SOURCES),
                        dice.between(320, 3840),
                        dice.between(480, 2160),
                        dice.below(500));
    }

    private String any(List<String> choices) {
        return choices.get(dice.below(choices.size()));
    }
}
