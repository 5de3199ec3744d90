# Flink with Millrace. Build it in this folder: docker build --tag flink-millrace:@VERSION@ .
FROM flink:@FLINK@-java17
COPY --chown=flink:flink @JAR@ /opt/flink/lib/millrace.jar
