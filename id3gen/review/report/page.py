"""The page, from a model and its generated code."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from id3gen.model.bare import BareModel
from id3gen.model.explanation import chances
from id3gen.model.mentions import general_rule
from id3gen.model.provenance import HeldOut
from id3gen.model.rules import Rule, rules
from id3gen.model.seals import edited_leaves
from id3gen.model.sentences import spoken
from id3gen.model.values import label_text
from id3gen.options import LABEL_MOVERS
from id3gen.review.blocks import Block, Grid, figure
from id3gen.review.colours import colours, legend
from id3gen.review.confusion import confusion_grid, fits_a_matrix, held_out_confusion
from id3gen.review.drawing import top_of_tree, top_svg
from id3gen.review.listings import EDITED_NOTE, fit_text
from id3gen.review.markup import render_markup
from id3gen.review.outline import folded_rules
from id3gen.review.overrides import idle_override_notes
from id3gen.review.report.charts import charts, size_scores
from id3gen.review.report.form import form_for
from id3gen.review.report.segments import highlights
from id3gen.text import approximate, decimals, percent, visible


def _headline_figures(model: BareModel) -> list[tuple[str, str]]:
    held_out = model.provenance.held_out
    if held_out is None:
        return []
    if errors := held_out.errors:
        return [
            (decimals(errors.r2), "held-out R²"),
            (approximate(errors.rmse), "held-out RMSE"),
            (approximate(errors.baseline_rmse), "by guessing the mean"),
        ]
    figures = [
        (percent(held_out.accuracy), "held-out accuracy"),
        (percent(held_out.baseline), "by guessing the commonest class"),
    ]
    if held_out.risk and model.provenance.options.keys() & LABEL_MOVERS:
        # These labels give up accuracy on purpose, to find more of the positive class.
        figures = [
            (percent(held_out.risk.recall), "of held-out cases are flagged"),
            (percent(held_out.risk.precision), "of the flags are right"),
        ]
    if held_out.risk and held_out.risk.auc is not None:
        figures.append((decimals(held_out.risk.auc), "held-out AUC"))
    return figures


def _size_grid(held_out: HeldOut, rules: int) -> Grid | None:
    scores = size_scores(held_out, rules)
    name, text = ("R²", decimals) if held_out.errors else ("accuracy", percent)
    headers = ["rules", name, "AUC"] if held_out.risk else ["rules", name]
    rows = [[figure(each.rules), text(each.score), decimals(each.auc)][: len(headers)] for each in scores]
    return Grid(headers, rows) if rows else None


def _answer(model: BareModel, rule: Rule) -> str:
    """What the form says of a row that meets the rule."""
    source = f"Rule {rule.id}: {rule.when}" if rule.name is None else f"Override {rule.reason}"
    return " ".join(
        [f"{spoken(model.schema.target)} is {spoken(rule.label)}.", *chances(model, rule), f"{source}."]
    )


def _source(code: str) -> Markup:
    return Markup("\n").join(map(visible, code.split("\n")))


def _all_notes(model: BareModel, notes: Sequence[str]) -> list[str]:
    own = [*idle_override_notes(model), *([EDITED_NOTE] if edited_leaves(model) else [])]
    return list(dict.fromkeys([*own, *notes]))


def page(model: BareModel, code: Mapping[str, str], notes: Sequence[str], evaluation: Sequence[Block]) -> str:
    held_out, rule_of, boxes = model.provenance.held_out, rules(model), top_of_tree(model)
    has_risk = all(rule.risk is not None for rule in rule_of.values())
    positive = label_text(model.schema.positive) if has_risk and model.schema.positive is not None else None
    learned_rules, labels = len(model.tree.leaves), list(map(label_text, model.schema.labels))
    confusion = held_out_confusion(held_out) if held_out else {}
    return str(
        render_markup(
            "report.jinja",
            model=model,
            positive=positive,
            figures=_headline_figures(model),
            notes=_all_notes(model, notes),
            segments=highlights(model, rule_of),
            legend=legend(model),
            drawing=top_svg(model, boxes),
            folded=folded_rules(boxes),
            box_of={leaf: place for place, box in enumerate(boxes) for leaf in box.leaves},
            form=form_for(model, [rule.id for rule in rule_of.values()]),
            held_out=held_out,
            confusion=confusion and confusion_grid(confusion, labels),
            is_matrix=fits_a_matrix(confusion, labels),
            charts=charts(held_out, learned_rules, positive) if held_out else [],
            size_scores=held_out and _size_grid(held_out, learned_rules),
            evaluation=evaluation,
            rule_of=rule_of,
            answer_of={leaf: _answer(model, rule) for leaf, rule in rule_of.items()},
            colours=colours(model),
            general_rule=general_rule(model),
            code={lang: _source(source) for lang, source in code.items()},
            approximate=approximate,
            decimals=decimals,
            figure=figure,
            fit_text=fit_text,
            label_text=label_text,
            percent=percent,
        )
    )
