package millrace.cli.nexmark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Every text that events are made of. It is drawn once, so that an event only picks and slices. */
final class Vocabulary {
    static final List<String> HOT_CHANNELS = List.of("Google", "Facebook", "Baidu", "Apple");
    static final int OTHER_CHANNELS = 10_000;
    static final Vocabulary INSTANCE = new Vocabulary();

    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz";
    private static final String DIGITS = "0123456789";
    private static final int PROSE_LENGTH = 1 << 18;
    private static final int CONTACTS = 10_000;

    private final Dice dice = new Dice();

    final TextPool letters = pool(1, i -> draw(LETTERS, PROSE_LENGTH));
    final TextPool words = pool(1, i -> draw(LETTERS + "  ", PROSE_LENGTH));
    final TextPool names = names();
    final TextPool emailAddresses = pool(CONTACTS, i -> word(6) + "@" + word(4) + ".com");
    final TextPool creditCards = pool(CONTACTS, i -> creditCard());
    final TextPool states = new TextPool(List.of("AZ", "CA", "ID", "OR", "WA", "WY"));
    final TextPool cities =
            new TextPool(
                    List.of(
                            "Tucson,Sacramento,San Diego,Nampa,Eugene,Salem,Spokane,Tacoma,Laramie,Casper"
                                    .split(",")));

    /** The hot channels come first. A channel's URL has the same index. */
    final TextPool channels = pool(HOT_CHANNELS.size() + OTHER_CHANNELS, Vocabulary::channel);

    final TextPool urls = pool(HOT_CHANNELS.size() + OTHER_CHANNELS, this::url);

    private Vocabulary() {}

    private static TextPool pool(int size, IntFunction<String> text) {
        return new TextPool(IntStream.range(0, size).mapToObj(text).toList());
    }

    private static TextPool names() {
        List<String> names = new ArrayList<>();
        for (String first : "Ada Boris Chen Dora Emil Farah Gus Hana Ivan Julia Kofi".split(" ")) {
            for (String last :
                    "Abbot Brandt Costa Dubois Evans Fujita Garcia Haas Iyer".split(" ")) {
                names.add(first + " " + last);
            }
        }
        return new TextPool(names);
    }

    private static String channel(int index) {
        int hot = HOT_CHANNELS.size();
        return index < hot ? HOT_CHANNELS.get(index) : "channel-" + (index - hot);
    }

    private String url(int index) {
        String folders = String.join("/", word(4), word(4), word(4));
        String url = "https://www.nexmark.com/" + folders + "/item.htm?query=1";
        boolean hasId = index >= HOT_CHANNELS.size() && dice.below(10) > 0;
        return hasId ? url + "&channel_id=" + dice.below(Integer.MAX_VALUE) : url;
    }

    private String creditCard() {
        return String.join(" ", draw(DIGITS, 4), draw(DIGITS, 4), draw(DIGITS, 4), draw(DIGITS, 4));
    }

    private String word(int maxLength) {
        return draw(LETTERS, dice.between(3, maxLength));
    }

    private String draw(String alphabet, int length) {
        StringBuilder text = new StringBuilder(length);
        for (int i = 0; i < length; i++) {
            text.append(alphabet.charAt(dice.below(alphabet.length())));
        }
        return text.toString();
    }
}
