"""A user's program, which `make lint` gives to mypy. That fails if an `ignore` is not needed."""

import ranklens as rl


def right() -> None:
    tilt: float | None = rl.audit("a.csv", pool="median", top=3).ranking["score"][0]
    print(tilt)


def wrong() -> None:
    rl.rank("a.csv", pool="medain")  # type: ignore[arg-type]
    rl.weights("a.csv", poll="median")  # type: ignore[call-arg]
