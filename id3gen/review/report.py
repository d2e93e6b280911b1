"""One HTML page about a model, with nothing to fetch and no script."""

import html
from collections.abc import Mapping, Sequence

from id3gen.model.bare import BareModel
from id3gen.model.mentions import general_rule
from id3gen.model.provenance import HeldOut
from id3gen.model.rules import Rule, rules
from id3gen.model.values import label_text
from id3gen.review.blocks import Block, figure
from id3gen.review.colours import colours, legend
from id3gen.review.drawing import overview, text, tree_svg
from id3gen.review.listings import fit_text
from id3gen.targets.code import Code, render
from id3gen.text import approximate, decimals, percent, visible


def _block(block: Block) -> dict[str, object]:
    if isinstance(block, str):
        return {"text": text(block)}
    figures = block.figures
    headers, *rows = (list(zip(map(text, row), figures, strict=True)) for row in (block.headers, *block.rows))
    return {"text": None, "headers": headers, "rows": rows}


def _headline_figures(held_out: HeldOut | None) -> list[tuple[str, str]]:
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
    if held_out.risk and held_out.risk.auc is not None:
        figures.append((decimals(held_out.risk.auc), "held-out AUC"))
    return figures


def _held_out(held_out: HeldOut) -> dict[str, Code | None]:
    return {"sentence": text(held_out), "risk": text(held_out.risk) if held_out.risk else None}


def _rule(leaf: int, rule: Rule, colour: Code) -> dict[str, Code]:
    return {
        "id": text(rule.id),
        "node": text(leaf),
        "rows": text(figure(rule.rows)),
        "fit": text(fit_text(rule)),
        "risk": text(percent(rule.risk)),
        "when": text(rule.when),
        "label": text(label_text(rule.label)),
        "colour": colour,
    }


def _source(code: str) -> Code:
    return Code(html.escape("\n".join(map(visible, code.split("\n")))))


def page(model: BareModel, code: Mapping[str, str], notes: Sequence[str], evaluation: Sequence[Block]) -> str:
    provenance, evidence, colour_of = model.provenance, model.tree.nodes[0].evidence, colours(model)
    positive = model.schema.positive
    largest_gain = max(provenance.gains.values(), default=0) or 1
    gain_text = percent if model.schema.predicts_numbers else decimals
    return render(
        "report.jinja",
        name=text(model.schema.name),
        target=text(model.schema.target),
        positive=None if positive is None else text(label_text(positive)),
        algorithm=text(provenance.algorithm or ""),
        rows=text(figure(evidence.rows if evidence else None)),
        rule_count=text(figure(len(model.tree.leaves))),
        predicts_numbers=model.schema.predicts_numbers,
        figures=[(text(value), text(caption)) for value, caption in _headline_figures(provenance.held_out)],
        held_out=provenance.held_out and _held_out(provenance.held_out),
        notes=list(map(text, notes)),
        evaluation=list(map(_block, evaluation)),
        legend=[(text(label), colour) for label, colour in legend(model)],
        overview=overview(model),
        drawing=tree_svg(model, linked=True),
        rules=[_rule(leaf, rule, colour_of[rule.label]) for leaf, rule in rules(model).items()],
        general_rule=text(general_rule(model)),
        gains=[
            (text(name), text(gain_text(gain)), text(f"{100 * gain / largest_gain:.1f}"))
            for name, gain in provenance.gains.items()
        ],
        code=[(text(lang), _source(source)) for lang, source in code.items()],
    )
