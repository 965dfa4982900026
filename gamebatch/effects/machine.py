"""Running effects."""

from gamebatch.engine.state import Frame, State


def run(state: State, frame: Frame) -> None:
    for step in frame.program.steps:
        step(state, frame)
