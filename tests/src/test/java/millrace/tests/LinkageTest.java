package millrace.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import millrace.runtime.lines.FlinkLine;
import millrace.tests.harness.Engine;
import millrace.tests.harness.Session;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.FieldInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TypeInsnNode;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.junit.jupiter.api.Test;

/** The jar is compiled against one Flink. What it names must be in the running one too. */
class LinkageTest {
    private static final String CHECKED =
            "millrace/(runtime|hook|doctor|planner|formats|kafka)/.*class";

    /** These ask for the line before they use what it lacks, or serve only types that it lacks. */
    private static final Set<String> GUARDED_ON_1_20 =
            Set.of(
                    "planner/MultiJoinNodes",
                    "planner/SequencedRows",
                    "planner/SinkConstraints",
                    "planner/Stage",
                    "runtime/connector/WrappingSource",
                    "runtime/edge/BatchRows",
                    "runtime/edge/ColumnReader",
                    "runtime/edge/ColumnWriter",
                    "runtime/edge/ValueForm",
                    "runtime/lines/Checkpointing",
                    "runtime/state/CheckpointExport",
                    "runtime/state/GeneratedKeys",
                    "runtime/state/HandleCopier");

    private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
    private final ClassLoader planner =
            ((TableEnvironmentImpl) new Session(Engine.MILLRACE).tables())
                    .getPlanner()
                    .getClass()
                    .getSuperclass()
                    .getClassLoader();

    @Test
    void everyMemberIsThere() throws IOException {
        Map<String, Set<String>> missing = new TreeMap<>();
        try (JarFile jar = new JarFile(System.getProperty("millrace.jar"))) {
            jar.stream()
                    .map(entry -> entry.getName())
                    .filter(name -> name.matches(CHECKED))
                    .forEach(name -> examine(name.replace(".class", ""), missing));
        }
        assertThat(classes).hasSizeGreaterThan(500);
        assertThat(missing.keySet())
                .as("%s", missing)
                .containsExactlyInAnyOrderElementsOf(
                        FlinkLine.V1_20.isRunning() ? GUARDED_ON_1_20 : Set.of());
    }

    private void examine(String name, Map<String, Set<String>> missing) {
        String owner = name.replaceAll("^millrace/|\\$.*", "");
        for (var method : find(name).orElseThrow().methods) {
            for (AbstractInsnNode step : method.instructions) {
                lacking(step)
                        .ifPresent(
                                what ->
                                        missing.computeIfAbsent(owner, key -> new TreeSet<>())
                                                .add(what));
            }
        }
    }

    private Optional<String> lacking(AbstractInsnNode step) {
        if (step instanceof MethodInsnNode call) {
            return lacking(call.owner, call.name + call.desc);
        }
        if (step instanceof FieldInsnNode field) {
            return lacking(field.owner, field.name + field.desc);
        }
        return step instanceof TypeInsnNode type
                        && type.desc.startsWith("org/")
                        && find(type.desc).isEmpty()
                ? Optional.of(type.desc)
                : Optional.empty();
    }

    private Optional<String> lacking(String owner, String member) {
        return owner.matches("(org|millrace)/.*") && !has(owner, member, false)
                ? Optional.of(owner + "." + member)
                : Optional.empty();
    }

    private boolean has(String owner, String member, boolean isInherited) {
        ClassNode type = owner == null ? null : find(owner).orElse(null);
        if (type == null) {
            return false;
        }
        int hidden = isInherited || !owner.startsWith("millrace/") ? Opcodes.ACC_PRIVATE : 0;
        return type.methods.stream()
                        .anyMatch(
                                it -> member.equals(it.name + it.desc) && (it.access & hidden) == 0)
                || type.fields.stream()
                        .anyMatch(
                                it -> member.equals(it.name + it.desc) && (it.access & hidden) == 0)
                || (!member.startsWith("<init>")
                        && Stream.concat(Stream.of(type.superName), type.interfaces.stream())
                                .anyMatch(above -> has(above, member, true)));
    }

    private Optional<ClassNode> find(String name) {
        return classes.computeIfAbsent(
                name, key -> read(planner, name).or(() -> read(getClass().getClassLoader(), name)));
    }

    private static Optional<ClassNode> read(ClassLoader loader, String name) {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            if (in == null) {
                return Optional.empty();
            }
            byte[] bytes = in.readAllBytes();
            // Flink's ASM refuses the class files of later JDKs by their version alone.
            bytes[7] = (byte) Math.min(bytes[7], Opcodes.V11);
            ClassNode type = new ClassNode();
            new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG);
            return Optional.of(type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
