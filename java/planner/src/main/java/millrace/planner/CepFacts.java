package millrace.planner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import millrace.runtime.PrivateField;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.cep.nfa.NFA;
import org.apache.flink.cep.nfa.NFAStateSerializer;
import org.apache.flink.cep.nfa.State;
import org.apache.flink.cep.nfa.StateTransition;
import org.apache.flink.cep.nfa.StateTransitionAction;
import org.apache.flink.cep.nfa.aftermatch.AfterMatchSkipStrategy;
import org.apache.flink.cep.nfa.compiler.NFACompiler;
import org.apache.flink.cep.nfa.compiler.NFAStateNameHandler;
import org.apache.flink.cep.nfa.sharedbuffer.EventId;
import org.apache.flink.cep.nfa.sharedbuffer.Lockable;
import org.apache.flink.cep.nfa.sharedbuffer.NodeId;
import org.apache.flink.cep.nfa.sharedbuffer.SharedBufferNodeSerializer;
import org.apache.flink.cep.pattern.conditions.IterativeCondition;
import org.apache.flink.cep.pattern.conditions.RichAndCondition;
import org.apache.flink.cep.pattern.conditions.RichNotCondition;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.runtime.operators.match.IterativeConditionRunner;
import org.apache.flink.types.StringValue;

/** What Flink's CepOperator knows: its automaton (operators/match/pattern.h) and serializers. */
final class CepFacts {
    private final List<State<?>> states;
    private final List<String> variables;
    private final Map<IterativeCondition<?>, Integer> definedVariables = new IdentityHashMap<>();

    private CepFacts(NFA<?> automaton, List<String> variables) {
        this.variables = variables;
        states = new ArrayList<>(automaton.getStates());
        for (State<?> state : states) {
            for (StateTransition<?> transition : state.getStateTransitions()) {
                IterativeCondition<?> own = firstPartOf(transition.getCondition());
                if (transition.getAction() == StateTransitionAction.TAKE
                        && own instanceof IterativeConditionRunner) {
                    definedVariables.put(own, variableOf(state));
                }
            }
        }
    }

    static ObjectNode patternOf(Transformation<?> match, List<String> variables) {
        NFA<?> automaton = read(match, "nfaFactory", NFACompiler.NFAFactory.class).createNFA();
        AfterMatchSkipStrategy after =
                read(match, "afterMatchSkipStrategy", AfterMatchSkipStrategy.class);
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("withinMillis", automaton.getWindowTime());
        json.put("after", after.getClass().getSimpleName());
        json.put("skipVariable", after.getPatternName().map(variables::indexOf).orElse(-1));
        variables.forEach(name -> addNamed(name, json.withArray("variables")));
        new CepFacts(automaton, variables).describeStates(json);
        return json;
    }

    static void addStates(Transformation<?> match, StockStates states) {
        TypeSerializer<?> row = read(match, "inputSerializer", TypeSerializer.class);
        states.addValue("nfaStateName", new NFAStateSerializer());
        states.addValue("eventQueuesStateName", new ListSerializer<>(row));
        String events = "sharedBuffer-events";
        states.addMapKey(events, EventId.EventIdSerializer.INSTANCE);
        states.addValue(events, new Lockable.LockableTypeSerializer<>(row));
        String nodes = "sharedBuffer-entries-with-lockable-edges";
        states.addMapKey(nodes, new NodeId.NodeIdSerializer());
        states.addValue(
                nodes, new Lockable.LockableTypeSerializer<>(new SharedBufferNodeSerializer()));
    }

    private void describeStates(ObjectNode pattern) {
        for (State<?> state : states) {
            if (state.isStart()) {
                pattern.put("start", states.indexOf(state));
            }
            ObjectNode json = addNamed(state.getName(), pattern.withArray("states"));
            json.put("variable", variableOf(state)).put("isFinal", state.isFinal());
            for (StateTransition<?> transition : state.getStateTransitions()) {
                if (transition.getAction() == StateTransitionAction.IGNORE) {
                    throw new IllegalStateException("A pattern of SQL skips no rows.");
                }
                ObjectNode edge = json.withArray("transitions").addObject();
                edge.put("takesRow", transition.getAction() == StateTransitionAction.TAKE);
                edge.put("target", states.indexOf(transition.getTargetState()));
                addGuards(transition.getCondition(), edge.putArray("guards"));
            }
        }
    }

    /** A greedy quantifier adds "and not its own condition" to those of the next state. */
    private void addGuards(IterativeCondition<?> condition, ArrayNode guards) {
        if (condition instanceof RichAndCondition) {
            addGuards(((RichAndCondition<?>) condition).getLeft(), guards);
            addGuards(((RichAndCondition<?>) condition).getRight(), guards);
            return;
        }
        boolean isNegated = condition instanceof RichNotCondition;
        IterativeCondition<?> tested =
                isNegated ? ((RichNotCondition<?>) condition).getNestedConditions()[0] : condition;
        guards.addObject()
                .put("variable", definedVariables.getOrDefault(tested, -1))
                .put("isNegated", isNegated);
    }

    private int variableOf(State<?> state) {
        return variables.indexOf(NFAStateNameHandler.getOriginalNameFromInternal(state.getName()));
    }

    private static IterativeCondition<?> firstPartOf(IterativeCondition<?> condition) {
        return condition instanceof RichAndCondition
                ? firstPartOf(((RichAndCondition<?>) condition).getLeft())
                : condition;
    }

    private static ObjectNode addNamed(String name, ArrayNode to) {
        DataOutputSerializer stored = new DataOutputSerializer(16);
        try {
            StringValue.writeString(name, stored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ObjectNode json = to.addObject().put("name", name);
        for (byte each : stored.getCopyOfBuffer()) {
            json.withArray("storedName").add(each);
        }
        return json;
    }

    private static <T> T read(Transformation<?> match, String field, Class<T> type) {
        return PrivateField.read(((OneInputTransformation<?, ?>) match).getOperator(), field, type);
    }
}
