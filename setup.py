"""Copies the demo's files, which users edit at the top of the checkout, into the built package."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

DEMO_FILES = [*Path("corpora/demo").glob("*.jsonl"), Path("annotations/demo.jsonl")]


class BuildWithDemo(build_py):
    def run(self) -> None:
        super().run()
        for file in DEMO_FILES:
            target = Path(self.build_lib, "pipeline", "demo", file)
            self.mkpath(str(target.parent))
            self.copy_file(str(file), str(target))


setup(cmdclass={"build_py": BuildWithDemo})
