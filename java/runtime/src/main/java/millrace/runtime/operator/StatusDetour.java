package millrace.runtime.operator;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Flink's base class writes the combined idleness of two inputs straight to its output, where it
 * would overtake the rows that we hold. In 1.20 that method cannot be overridden.
 */
final class StatusDetour {
    private StatusDetour() {}

    /** It is a proxy, since the interface differs between Flink's lines. No row passes it. */
    @SuppressWarnings("unchecked")
    static <T> Output<T> around(
            Output<T> output, ThrowingConsumer<WatermarkStatus, Exception> detour) {
        InvocationHandler handler =
                (proxy, method, arguments) -> {
                    try {
                        if (!method.getName().equals("emitWatermarkStatus")) {
                            return method.invoke(output, arguments);
                        }
                        detour.accept((WatermarkStatus) arguments[0]);
                        return null;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                };
        return (Output<T>)
                Proxy.newProxyInstance(
                        Output.class.getClassLoader(), new Class<?>[] {Output.class}, handler);
    }
}
