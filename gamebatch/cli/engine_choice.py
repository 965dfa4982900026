"""The engine that `check` and `shrink` are given: a command, or a Java project."""

from typing import TYPE_CHECKING, NamedTuple

import click

from gamebatch.cli.console import warn
from gamebatch.replay.settings import Settings

if TYPE_CHECKING:
    from gamebatch.system.sandbox import Sandbox
    from gamebatch.tools.conformance.engine import Engine


class EngineChoice(NamedTuple):
    command: str | None
    java: str | None
    classpath: str | None
    java_args: str | None

    @property
    def name(self) -> str | None:
        """What reports call the engine, if one was given."""
        return self.command if self.java is None else self.java

    def flags(self) -> list[str]:
        """The flags that give this engine again."""
        given = zip(("--engine", "--java", "--classpath", "--java-args"), self, strict=True)
        return [word for flag, value in given if value is not None for word in (flag, value)]

    def refuse_conflicts(self) -> None:
        if self.command is not None and self.java is not None:
            raise click.UsageError("give only one of --engine and --java")
        if self.classpath is not None and self.java is None:
            raise click.UsageError("--classpath needs --java")
        if self.java_args is not None and self.java is None:
            raise click.UsageError("--java-args needs --java")

    def engine(
        self,
        timeout: float | None,
        settings: Settings,
        sandbox: "Sandbox | None" = None,
        scratch: str | None = None,
    ) -> "Engine":
        """The engine, built if it is a Java project. A build for the sandbox is kept in `scratch`."""
        seconds = settings.seconds(timeout)
        if self.java is None:
            from gamebatch.tools.conformance.engine import Engine

            return Engine(self.command or "", seconds, sandbox=sandbox)
        from gamebatch.tools.conformance.java import java_engine
        from gamebatch.tools.conformance.java.calling import calling_of

        calling = calling_of(self.java_args, settings)
        engine = java_engine(self.java, self.classpath, seconds, sandbox, scratch, calling)
        for note in engine.notes:
            warn(note)
        return engine
