"""The influence stage."""

from typing import Any

from fairdesk.engine.methods.proxies.influence import MOST_BINS, influences, most_traced
from fairdesk.engine.methods.proxies.models import MODELS, Folds, fitted_model, rule_list_model
from fairdesk.engine.methods.proxies.obscurer import LEVELS
from fairdesk.engine.methods.proxies.outputs import Influences
from fairdesk.engine.methods.rules import RULE_ACCURACY
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage

MODEL = Setting[str](
    "influence.model",
    "choice",
    "rules",
    "Model of the decision",
    "The model that imitates the decision, and whose loss of accuracy measures influence.",
    choices=tuple(MODELS.items()),
)


def _run(inputs: Inputs) -> Influences:
    study, kind, progress = inputs.study, MODEL.of(inputs.plan), inputs.progress
    folds = Folds.of(study)
    if kind == "rules":
        models = [rule_list_model(each, folds.columns) for each in inputs[RULE_ACCURACY].lists]
    else:
        others = folds.dealt.sum(axis=0) - folds.dealt
        taught = (folds.sample.with_counts(counts).weights for counts in others)
        models = [fitted_model(kind, folds.columns, folds.classes, w, progress) for w in taught]
    found = influences(study, kind, folds, models, progress)
    if found.people < study.people:
        inputs.notify(f"Influence is measured on a sample of {found.people:,} people.")
    if len({name for model in models for name in model.columns}) > (most := most_traced(study)):
        inputs.notify(
            f"With so many columns, each one's influence is traced through the {most} of the "
            "model's columns that are most closely tied to it. A protected column's is traced "
            "through all."
        )
    for column in study.ordinary:
        if not column.ordered and column.missing_code > 2 * MOST_BINS:
            inputs.notify(
                f'To measure the influence of "{column.name}", it is erased whole, but only its '
                "commonest values are traced in the other columns.",
                column.name,
            )
    return found


def _to_json(found: Influences) -> dict[str, Any]:
    entries = [
        {
            "columns": entry.columns,
            **entry.loss.to_json(),
            "direct": entry.direct.to_json(),
            "curve": [
                {"level": level, "accuracy": accuracy.to_json()}
                for level, accuracy in zip(LEVELS, entry.curve, strict=True)
            ],
        }
        for entry in found.entries
    ]
    model = {
        "model": found.model,
        "people": found.people,
        "accuracy": found.accuracy.to_json(),
        "majority": found.majority,
    }
    reliances = [
        {"column": each.column, "protected": each.protected, **each.loss.to_json()}
        for each in found.reliances
    ]
    return {"influence": entries, "influence_model": model, "reliance": reliances}


INFLUENCE = Stage(
    "influence",
    "Measuring influence",
    Influences,
    _run,
    _to_json,
    needs=(RULE_ACCURACY,),
    settings=(MODEL,),
    effort=2,
)
