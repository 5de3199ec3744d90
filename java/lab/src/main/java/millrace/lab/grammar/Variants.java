package millrace.lab.grammar;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import millrace.lab.data.Dice;

/**
 * The systematic choices of a signature: each member of a class, each raw text, column or literal.
 */
public final class Variants {
    /**
     * @param variables the pattern of each type variable
     * @param holes none is of kind VALUE, and a choice has one text
     */
    public static final class Variant {
        public final Signature signature;
        final Map<String, String> variables;
        final List<Hole> holes;

        private Variant(Signature signature, Map<String, String> variables, List<Hole> holes) {
            this.signature = signature;
            this.variables = variables;
            this.holes = holes;
        }

        /** Whether it is left to the optimizer to compute, although it need not be. */
        private boolean isFolded() {
            return holes.stream().noneMatch(hole -> hole.kind() == Hole.Kind.COLUMN)
                    && signature.holes.stream().anyMatch(hole -> hole.kind() == Hole.Kind.VALUE);
        }
    }

    private final Signature signature;
    private final List<String> variables;
    private final List<List<String>> variableOptions = new ArrayList<>();
    private final List<List<Hole>> holeOptions = new ArrayList<>();
    private final List<Integer> sizes = new ArrayList<>();

    public Variants(Signature signature) {
        this.signature = signature;
        variables =
                TypePattern.VARIABLES.keySet().stream()
                        .sorted()
                        .filter(
                                v ->
                                        signature.holes.stream()
                                                .anyMatch(h -> TypePattern.mentions(h.type(), v)))
                        .toList();
        variables.forEach(
                v -> variableOptions.add(TypePattern.alternatives(TypePattern.VARIABLES.get(v))));
        signature.holes.forEach(hole -> holeOptions.add(optionsOf(hole)));
        variableOptions.forEach(options -> sizes.add(options.size()));
        holeOptions.forEach(options -> sizes.add(options.size()));
    }

    /** The first of each choice, and columns wherever they may stand. */
    public Variant ordinary() {
        return at(Collections.nCopies(sizes.size(), 0));
    }

    public Variant random(Dice dice) {
        while (true) {
            Variant variant = at(sizes.stream().map(dice::nextInt).toList());
            if (!variant.isFolded() || dice.oneIn(20)) {
                return variant;
            }
        }
    }

    /**
     * All, shuffled. If there are more than the limit, so many that use each option equally often.
     */
    public List<Variant> sweep(int limit, Dice dice) {
        long all =
                sizes.stream()
                        .mapToLong(size -> size)
                        .reduce(1, (a, b) -> Math.min(a * b, 1 << 30));
        List<Variant> variants = new ArrayList<>();
        List<List<Integer>> decks =
                sizes.stream().<List<Integer>>map(s -> new ArrayList<>()).toList();
        for (int number = 0; number < Math.min(all, limit); number++) {
            List<Integer> picks = new ArrayList<>();
            int rest = number;
            for (int size : sizes) {
                picks.add(all <= limit ? rest % size : draw(decks.get(picks.size()), size, dice));
                rest /= size;
            }
            variants.add(at(picks));
        }
        variants.removeIf(Variant::isFolded);
        Collections.shuffle(variants, dice);
        return variants;
    }

    private static int draw(List<Integer> deck, int size, Dice dice) {
        if (deck.isEmpty()) {
            IntStream.range(0, size).forEach(deck::add);
        }
        return deck.remove(dice.nextInt(deck.size()));
    }

    private Variant at(List<Integer> picks) {
        Map<String, String> bound = new HashMap<>();
        for (int i = 0; i < variables.size(); i++) {
            bound.put(variables.get(i), variableOptions.get(i).get(picks.get(i)));
        }
        List<Hole> holes = new ArrayList<>();
        for (int i = 0; i < holeOptions.size(); i++) {
            holes.add(holeOptions.get(i).get(picks.get(variables.size() + i)));
        }
        return new Variant(signature, bound, holes);
    }

    private static List<Hole> optionsOf(Hole hole) {
        if (hole.kind() == Hole.Kind.CHOICE) {
            return hole.texts().stream()
                    .map(text -> new Hole(hole.kind(), "", List.of(text)))
                    .toList();
        }
        List<Hole.Kind> kinds =
                hole.kind() == Hole.Kind.VALUE
                        ? List.of(Hole.Kind.COLUMN, Hole.Kind.LITERAL)
                        : List.of(hole.kind());
        return TypePattern.alternatives(hole.type()).stream()
                .flatMap(type -> kinds.stream().map(kind -> new Hole(kind, type, hole.texts())))
                .toList();
    }
}
