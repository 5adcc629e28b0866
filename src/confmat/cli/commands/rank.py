"""`confmat rank`."""

from dataclasses import dataclass
from typing import Annotated

from confmat.api.ranking import models_of, ranked
from confmat.cli import delivery
from confmat.cli.flags import Counting, Labels, Measures, Text, Texts, flag, one_or_several
from confmat.cli.outputs import Outputs, kind_flag
from confmat.cli.program import command
from confmat.cli.reading import Extract, Files, file_options, label_options, reading


@dataclass
class _Outputs(Outputs):
    kind: Annotated[str | None, kind_flag("models, differences, metrics, groups, matrices, roc or pr")] = None


@command(
    "rank",
    "svm.csv forest.csv net.csv --id id --metric macro_f1",
    "wide.csv --predicted svm,forest,net --by fold",
    "long.jsonl --model arm --id id --plot models.png",
    'wide.csv --score "risk_*" --positive fraud',
)
def rank(
    files: Files,
    counting: Counting,
    labels: Labels,
    text: Text,
    measures: Measures,
    outputs: _Outputs,
    predicted: Annotated[
        Texts, flag("Columns", "COL", "The predicted labels; in a wide file, a list or a pattern with each model's.")
    ] = None,
    score: Annotated[Texts, flag("Columns", "COL", "The scores, in the same way: rank by those.")] = None,
    model: Annotated[
        str | None, flag("Columns", "COL", "In a long file, the column that names each row's model. It needs --id.")
    ] = None,
    metric: Annotated[
        str | None, flag("Metrics", "NAME", "What to order by: accuracy, F1 for rare positives, or ROC AUC by default.")
    ] = None,
    extract: Extract = None,
) -> None:
    """Which of any number of models is best, and which are not clearly worse."""
    delivery.check_outputs(outputs, [files, counting.truth])
    keywords = counting.keywords(labels)
    extras = {role: keywords[role] for role in ("weight", "frequency", "by", "cluster")}
    answers = one_or_several(predicted), one_or_several(score)
    models = models_of(counting.actual, *answers, files, model, extras, file_options(counting, text))
    with reading(models.data):
        board = ranked(models, label_options(counting, labels, extract), metric, {})
    delivery.deliver(board, delivery.named(board, outputs).summary(**measures.options()), outputs)
