package millrace.formats;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** The copy of Apache Avro that one of Flink's schemas uses, under whichever package it lies. */
final class AvroLibrary {
    private final Class<?> schemaClass;

    private AvroLibrary(Class<?> schemaClass) {
        this.schemaClass = schemaClass;
    }

    /**
     * @param flinkSchema an AvroDeserializationSchema or an AvroSerializationSchema
     */
    static AvroLibrary of(Object flinkSchema) {
        return Stream.<Class<?>>iterate(
                        flinkSchema.getClass(), c -> c != null, Class::getSuperclass)
                .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                .filter(field -> field.getType().getName().endsWith(".apache.avro.Schema"))
                .map(field -> new AvroLibrary(field.getType()))
                .findFirst()
                .orElseThrow();
    }

    /** Why this JVM's Avro may not behave as the native codecs do. */
    Optional<String> objection() {
        // Shading loses the manifest's version. These classes came with 1.11.3 and with 1.12.
        if (!has("SystemLimitException") || has("ParseContext")) {
            return Optional.of("the native codec follows Avro 1.11, from 1.11.3 on");
        }
        return tuning(packageName()).map(property -> "the system property " + property + " is set");
    }

    /** A system property that changes what Avro accepts or gives. Shading may have renamed it. */
    static Optional<String> tuning(String packageName) {
        return Stream.of(
                        ".fastread",
                        ".limits.bytes.maxLength",
                        ".limits.collectionItems.maxLength",
                        ".limits.string.maxLength")
                .flatMap(name -> Stream.of("org.apache.avro" + name, packageName + name))
                .filter(property -> System.getProperty(property) != null)
                .findFirst();
    }

    String packageName() {
        return schemaClass.getPackageName();
    }

    Object parse(String schema) {
        try {
            Class<?> parser = load("Schema$Parser");
            return parser.getMethod("parse", String.class)
                    .invoke(parser.getConstructor().newInstance(), schema);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The Resolver.Action that a GenericDatumReader follows. It too applies aliases twice. */
    Object resolve(Object writer, Object reader) {
        Object renamed = callStatic("Schema", "applyAliases", writer, reader);
        return callStatic("Resolver", "resolve", renamed, reader);
    }

    /** The binary encoding of a field's default. */
    byte[] encode(Object schema, Object jsonNode) {
        return (byte[])
                callStatic("io.parsing.ResolvingGrammarGenerator", "getBinary", schema, jsonNode);
    }

    /** Calls a public method of Schema, whose arguments are strings. */
    Object ask(Object schema, String method, String... arguments) {
        Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        try {
            return schemaClass.getMethod(method, types).invoke(schema, (Object[]) arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object callStatic(String owner, String name, Object first, Object second) {
        try {
            for (Method method : load(owner).getDeclaredMethods()) {
                if (method.getName().equals(name) && method.getParameterCount() == 2) {
                    method.setAccessible(true);
                    return method.invoke(null, first, second);
                }
            }
        } catch (ClassNotFoundException | IllegalAccessException | InvocationTargetException e) {
            throw new IllegalStateException(e);
        }
        throw new IllegalStateException("this Avro's " + owner + " has no " + name);
    }

    private boolean has(String className) {
        try {
            load(className);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private Class<?> load(String className) throws ClassNotFoundException {
        return Class.forName(packageName() + "." + className, false, schemaClass.getClassLoader());
    }
}
