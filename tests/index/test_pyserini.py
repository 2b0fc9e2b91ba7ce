import os
import subprocess
import sys

from pipeline.index.build import build_index
from pipeline.index.opened import Index
from pipeline.index.terms import query_terms
from pipeline.records import Source
from tests.index.corpora import write_lessons

# Our JVM starts first, as Pyserini asks for a Java module that the bundled runtime lacks.
SEARCH = """
import sys
from pipeline.index.lucene.jvm import java
analyzer = java("analysis.core.WhitespaceAnalyzer")()
from pyserini.search.lucene import LuceneSearcher
searcher = LuceneSearcher(sys.argv[1])
searcher.set_analyzer(analyzer)
for hit in searcher.search(sys.argv[2], 3):
    print("hit", hit.docid, hit.score)
"""


def test_pyserinis_own_searcher_ranks_as_we_do(tmp_path):
    query, folder = "臺灣最長的河川", tmp_path / "index"
    build_index(folder, [write_lessons(tmp_path / "lessons.jsonl")])
    terms = " ".join(query_terms(Source.TEXTBOOK, query))
    printed = subprocess.run(
        [sys.executable, "-c", SEARCH, next(folder.glob("textbook-*")), terms],
        # Importing that module makes a client, which is never used, and which insists on a key.
        env=os.environ | {"OPENAI_API_KEY": "unused"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    theirs = [line.split()[1:] for line in printed.splitlines() if line.startswith("hit ")]
    with Index(folder) as index:
        ours = index.search(Source.TEXTBOOK, query, 3)
        assert [index.row(name) for name, _ in theirs] == [hit.passage for hit in ours]
    assert len(ours) == 3
    assert all(abs(float(s) - hit.score) < 1e-3 for (_, s), hit in zip(theirs, ours, strict=True))
