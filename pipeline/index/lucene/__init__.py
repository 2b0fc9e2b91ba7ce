"""Lucene, as Pyserini ships it. No other package touches the JVM or holds a Java object."""
