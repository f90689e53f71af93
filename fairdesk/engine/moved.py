"""Lets a program import the methods and their catalogue from where version 0.1 kept them."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_ENGINE = "fairdesk.engine."
MOVED = {
    "catalogue": "audit.catalogue",
    "plan.editing": "audit.editing",
    "causal": "methods.graph",
    "effects": "methods.effects",
    "findings": "methods.findings",
    "individuals": "methods.individuals",
    "obscuring": "methods.proxies",
    "rates": "methods.rates",
    "repair": "methods.repair",
    "rule_measures": "methods.rule_measures",
    "rules": "methods.rules",
    "scoring": "methods.expansion",
}


class OldPaths:
    """An import finder and loader. An old path gives the same module as the new, never a copy."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        for old, new in MOVED.items():
            if f"{name}.".startswith(f"{_ENGINE}{old}."):
                today = _ENGINE + new + name.removeprefix(_ENGINE + old)
                return ModuleSpec(name, self, loader_state=today)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)
