"""Read a plan file."""

import hashlib
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ranklens.errors import InputError
from ranklens.plan.models import Plan


def validated(document: Mapping[str, Any], place: Callable[[tuple[str, ...]], str]) -> Plan:
    """Build a plan. `place` names the key, given as a path of keys, that an error is about."""
    try:
        return Plan.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "value_error":
            reason = str(problem["ctx"]["error"])
        elif problem["type"] == "missing":
            reason = "a value is missing. Add it."
        elif problem["type"] in ("model_type", "dict_type"):
            reason = f"{problem['input']!r} is not accepted. Give a table of keys and values."
        else:
            reason = f"{problem['input']!r} is not accepted. {problem['msg']}."
        keys = tuple(key for key in problem["loc"] if isinstance(key, str) and "[" not in key)
        raise InputError(f"{place(keys)}: {reason}") from None


def load_plan(path: Path) -> Plan:
    try:
        content = path.read_bytes()
        document = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the plan's path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the plan as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    plan = validated(document, lambda keys: f"{path}, {'.'.join(keys)}" if keys else str(path))
    sha256 = hashlib.sha256(content).hexdigest()
    return plan.with_origin(folder=path.parent, sha256=sha256)
